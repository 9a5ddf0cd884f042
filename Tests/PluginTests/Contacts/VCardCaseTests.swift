import Testing

func card(_ version: String, _ lines: String...) -> String {
  (["BEGIN:VCARD", "VERSION:\(version)"] + lines + ["END:VCARD", ""]).joined(separator: "\r\n")
}

func contacts(_ item: ItemProvider) async throws -> Loaded<[Contact]> {
  try await resolver.loadAll(Contact.self, from: item)
}

extension String {
  /// The unfolded lines of vCards, without BEGIN, VERSION and END.
  var cardLines: [String] {
    replacing("\r\n ", with: "").split(separator: "\r\n").map(String.init).filter { line in
      !["BEGIN:VCARD", "END:VCARD", "VERSION:"].contains(where: line.hasPrefix)
    }
  }
}

/// The files under Fixtures/vcard, each of which has tripped other software.
struct VCardCaseTests {
  private func load(_ name: String) async throws -> [Contact] {
    let original = try await contacts(item(fixture: "vcard/\(name).vcf")).value
    let rewritten = try await contacts(item(convert(ItemProvider(original), to: .vCard).text)).value
    #expect(rewritten.map(\.version) == original.map(\.version))
    #expect(rewritten.map(\.displayName) == original.map(\.displayName))
    for (before, after) in zip(original, rewritten) {
      // The writer adds the N and the FN that a card must have, and nothing else.
      let added = Set(["N", "FN"]).subtracting(before.properties.map(\.name))
      #expect(after.properties.filter { !added.contains($0.name) } == before.properties)
    }
    return original
  }

  private func lines(_ name: String, as type: ContentType) async throws -> [String] {
    try await convert(item(fixture: "vcard/\(name).vcf"), to: type).text.cardLines
  }

  @Test func softBreakInsideACharacter() async throws {
    #expect(try await load("qp-soft-break").map(\.formattedName) == ["Лада Вересова"])
  }

  @Test func samsungLabel() async throws {
    #expect(
      try await load("samsung-x-custom")[0].phones == [
        Contact.Labeled("+1-202-555-0102", label: "Hütte"), Contact.Labeled("+1-202-555-0103", label: "cell"),
      ])
    #expect(try await lines("samsung-x-custom", as: .vCard3).contains("TEL;TYPE=Hütte:+1-202-555-0102"))
  }

  @Test func byteOrderMark() async throws {
    #expect(try resolver.item(data: Data(contentsOf: fixture("vcard/bom.vcf"))).types == [.vCard3])
    #expect(try await load("bom").map(\.formattedName) == ["Ylva Ødegård"])
    #expect(try await convert(item(fixture: "vcard/bom.vcf"), to: .vCard).data.starts(with: "BEGIN".utf8))
  }

  @Test func cardWithoutName() async throws {
    #expect(try await load("one-card-without-fn").map(\.phones.first?.value) == [nil, "+1-202-555-0104", nil])
    #expect(try await convert(item(fixture: "vcard/one-card-without-fn.vcf"), to: .vCard).losses == ["invented name 1"])
  }

  @Test func unescapedComma() async throws {
    let contact = try await load("unescaped-comma")[0]
    #expect(contact.note == "Bring rope, lamp and tea" && contact.nicknames == ["Jo", "Tarny"])
    #expect(
      try await lines("unescaped-comma", as: .vCard).suffix(2) == [
        "NICKNAME:Jo,Tarny", "NOTE:Bring rope\\, lamp and tea",
      ])
  }

  @Test func photoAsDataURI() async throws {
    #expect(try await load("photo-data-uri")[0].photo?.count == 69)
    #expect(try await lines("photo-data-uri", as: .vCard)[2].hasPrefix("PHOTO:data:image/png;base64,iVBOR"))
    #expect(try await lines("photo-data-uri", as: .vCard3)[2].hasPrefix("PHOTO;ENCODING=b;TYPE=PNG:iVBOR"))
    #expect(try await convert(item(fixture: "vcard/photo-data-uri.vcf"), to: .image).data.count == 69)
  }

  @Test func position() async throws {
    #expect(try await lines("geo-semicolon", as: .vCard).last == "GEO:47.1234567;-8.7654321")
    #expect(try await lines("geo-semicolon", as: .vCard4).last == "GEO:geo:47.1234567,-8.7654321")
  }

  @Test func birthdayWithoutYear() async throws {
    #expect(
      try await load("birthday-no-year").map(\.birthday) == [
        Contact.Day(month: 2, day: 29), Contact.Day(month: 7, day: 9),
      ])
    #expect(
      try await lines("birthday-no-year", as: .vCard4).filter { $0.hasPrefix("BDAY") } == [
        "BDAY:--0229", "BDAY:--0709",
      ])
    #expect(try await lines("birthday-no-year", as: .vCard3)[2] == "BDAY;X-APPLE-OMIT-YEAR=1604:1604-02-29")
  }

  @Test func appleLabels() async throws {
    let contact = try await load("apple-labels")[0]
    #expect(
      contact.phones == [
        Contact.Labeled("+1-202-555-0106", label: "Boathouse", preference: 1),
        Contact.Labeled("+1-202-555-0107", label: "Night line"),
      ])
    #expect(contact.anniversary == Contact.Day(year: 2012, month: 5, day: 19))
    #expect(
      try await convert(ItemProvider(contact), to: .plainText).text
        == "Coco Ibarra\nPhone (Boathouse): +1-202-555-0106\nPhone (Night line): +1-202-555-0107\nAnniversary: 2012-05-19\n"
    )
  }

  @Test func groupMembers() async throws {
    let group = try await load("group-members")[0]
    let member = "urn:uuid:5b0c1d52-7e0a-4c57-9a31-000000000001"
    #expect(group.kind == .group && group.formattedName == "Tuesday Walkers" && group.members == [member])
    #expect(
      try await lines("group-members", as: .vCard3).prefix(4) == [
        "N:;;;;", "X-ADDRESSBOOKSERVER-KIND:group", "FN:Tuesday Walkers", "X-ADDRESSBOOKSERVER-MEMBER:\(member)",
      ])
  }

  @Test func preferenceRanks() async throws {
    #expect(
      try await load("pref-ranks")[0].emails.map(\.value) == [
        "sefa@home.example", "sefa@work.example", "old@home.example",
      ])
    let (text, _, losses) = try await convert(item(fixture: "vcard/pref-ranks.vcf"), to: .vCard3)
    #expect(text.cardLines.filter { $0.contains("TYPE=pref") } == ["EMAIL;TYPE=home;TYPE=pref:sefa@home.example"])
    #expect(losses == ["approximated contact.version-specific 1"])
    #expect(try await contacts(item(text)).value[0].emails.map(\.preference) == [1, 2, 3])
  }

  @Test func legacyCharset() async throws {
    #expect(try await load("legacy-charset")[0].formattedName == "Jörn Größl")
    #expect(try await lines("legacy-charset", as: .vCard3).prefix(2) == ["N:Größl;Jörn;;;", "FN:Jörn Größl"])
    #expect(
      try await lines("legacy-charset", as: .vCard)[1]
        == "FN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:J=C3=B6rn Gr=C3=B6=C3=9Fl")
  }
}
