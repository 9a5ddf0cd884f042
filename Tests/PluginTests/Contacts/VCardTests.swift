@_spi(Plugins) import FerryZipKit
import Testing

struct VCardTests {
  @Test func buildsACard() async throws {
    var contact = Contact(formattedName: "Ada Alder")
    contact.name = Contact.Name(given: "Ada", family: "Alder")
    contact.organization = ["Alder, Ltd.", "Sales"]
    contact.phones = [Contact.Labeled("1", label: "work fax", preference: 1), Contact.Labeled("2", label: "Boat")]
    contact.addresses = [Contact.Labeled(Contact.Address(street: "1 Oak Rd", locality: "Eastmere"), label: "home")]
    contact.birthday = Contact.Day(year: 1990, month: 1, day: 2)
    contact.anniversary = Contact.Day(year: 2020, month: 3, day: 4)
    contact.coordinate = Coordinate(latitude: 1.5, longitude: 2.5)
    contact.categories = ["a", "b,c"]
    #expect(
      try await convert(ItemProvider(contact), to: .vCard).text
        == card(
          "3.0", "FN:Ada Alder", "N:Alder;Ada;;;", "ORG:Alder\\, Ltd.;Sales", "TEL;TYPE=pref;TYPE=work;TYPE=fax:1",
          "item1.TEL:2",
          "item1.X-ABLabel:Boat", "ADR;TYPE=home:;;1 Oak Rd;Eastmere;;;", "BDAY:1990-01-02", "X-ANNIVERSARY:2020-03-04",
          "GEO:1.5;2.5",
          "CATEGORIES:a,b\\,c"))
    #expect(ItemProvider(contact).types == [.vCard, .vCard4, .vCard3, .vCard21, .jCard])
  }

  @Test func keepsWhatItDoesNotUnderstandThroughAnEdit() async throws {
    let source = card(
      "3.0", "N:a;;;;", "FN;X-A=1:a", "g.TEL;X-ID=7:1", "g.X-ABLabel:Boat", "g.X-OWN:k\\;", "h.TEL:2",
      "h.X-ABLabel:Old", "X-B;Q=\"a:b\":c")
    var contact = try await contacts(item(source)).value[0]
    contact.formattedName = "b"
    contact.phones[0].value = "3"
    contact.phones.removeLast()
    #expect(
      try await convert(ItemProvider(contact), to: .vCard).text.cardLines == [
        "N:a;;;;", "FN;X-A=1:b", "g.TEL;X-ID=7:3", "g.X-ABLabel:Boat", "g.X-OWN:k\\;", "X-B;Q=\"a:b\":c",
      ])
  }

  @Test(arguments: [ContentType.vCard21, .vCard3, .vCard4, .jCard])
  func keepsAnyTextAsText(type: ContentType) async throws {
    let pieces = [
      "\n", "END:VCARD", "BEGIN:VCARD", "\\", "n", ";", ",", ":", "\"", "^", "=", " ", "é", "🦉", "\u{301}",
      String(repeating: "x", count: 31),
    ]
    var random = SeededGenerator(seed: 3)
    func text() -> String {
      "a"
        + (0..<Int.random(in: 0...12, using: &random)).map { _ in pieces.randomElement(using: &random) ?? "" }.joined()
    }
    let cards = (0..<150).map { _ in
      var contact = Contact(formattedName: text())
      contact.name = Contact.Name(given: text(), family: text())
      contact.note = text()
      contact.nicknames = [text(), text()]
      contact.links = [Contact.Labeled(text(), label: text())]
      contact.properties.append(Contact.Property("X-A", parameters: [Contact.Parameter("X-P", [text()])], text: text()))
      return contact
    }
    let data = try await convert(ItemProvider(cards), to: type).data
    let back = try await contacts(resolver.item(data: data))
    #expect(back.report.isLossless && back.value.count == cards.count)
    for (was, now) in zip(cards, back.value) {
      #expect(now.formattedName == was.formattedName && now.name == was.name && now.note == was.note)
      #expect(
        now.nicknames == was.nicknames && now.links == was.links
          && now.properties.last?.text == was.properties.last?.text)
      #expect(now.properties.last?["X-P"] == was.properties.last?["X-P"])
    }
    guard type != .jCard else { return }
    for line in Array(data).split(separator: [13, 10]) {
      // In 2.1 no fold may come before the colon, however many parameters there are.
      let unfoldable = type == .vCard21 ? line.lastIndex(of: UInt8(ascii: ":")).map { $0 - line.startIndex } : nil
      #expect(line.count - (unfoldable ?? 0) <= 75)
      #expect(Charset.utf8.decode(Array(line)) != nil)
      #expect(!line.contains(UInt8(ascii: "\n")))
    }
  }

  static let old: String = card("2.1", "N:a")
  static let open: String = "BEGIN:VCARD\nVERSION:2.1\nN:b\n"

  @Test(arguments: [
    (open + old + old, "b a a", [1]), (old + open + open, "a b b", [5, 8]), (open + old + "END:VCARD", "b", []),
    ("BEGIN:VCARD\nVERSION:3.0\nFN:c\n" + old + "END:VCARD", "c a", [1, 8]),
    ("# note\n" + old + "junk\n" + old, "a a", [1, 6]),
    (open + "# note\nmore\nEND:VCARD", "b\nmore", [4, 5]), (open + "END:VCARD" + old, "b a", [4]),
    (open + "VERSION:2.1\nN:d\nEND:VCARD", "b d", [4]), (old + "VERSION:2.1\nN:d\nEND:VCARD", "a d", [5]),
    (old + "\u{FEFF}" + old, "a a", []), ("begin:vcard\r\r\nversion:3.0\rfn:e\n f\rend:vcard\r\0", "ef", []),
    ("BEGIN:VCARD\nFN:g\nEND:VCARD", "g", [1]), ("  BEGIN:VCARD\n  VERSION:3.0\n  FN:h\n   i\n  END:VCARD", "hi", []),
    (card("2.1", "FN;QUOTED-PRINTABLE:j=") + old, "j a", []), (card("2.1", "FN;QUOTED-PRINTABLE:k= ", "l"), "kl", []),
  ])
  func losesNoCardToABadOne(text: String, names: String, repairedLines: [Int]) async throws {
    let slow = try Resolver(plugins: [
      BundledPlugin(VCardPlugin()), AdHocPlugin { $0.add(Contact.readers[0].trickling(1)) },
    ])
    for resolver in [resolver, slow] {
      let loaded = try await resolver.loadAll(Contact.self, from: item(text))
      #expect(loaded.value.compactMap(\.displayName).joined(separator: " ") == names)
      #expect(loaded.report.losses.flatMap(\.examples).compactMap(\.location.line) == repairedLines)
    }
  }

  @Test func saysThatAFileHasNoCard() async {
    #expect(
      await failure { try await contacts(item("Not found", name: "a.vcf")) }
        == "a.vcf: the file holds no vCard; it starts with 'Not found', not BEGIN:VCARD")
  }

  @Test(arguments: [
    (Array("N;CHARSET=SHIFT_JIS:".utf8) + [0x95, 0x5C, 0x3B, 0x61], "a 表", false),
    (Array("FN;CHARSET=windows-1251;QUOTED-PRINTABLE:=C4=E0".utf8), "Да", false),
    (Array("FN;ENCODING=b:w7Y=".utf8), "ö", false),
    (Array("FN:J".utf8) + [0xF6], "Jö", true), (Array("FN;CHARSET=ISO-8859-1:Jö".utf8), "Jö", true),
    (Array("FN;CHARSET=UTF-8:Jö".utf8) + [0xC3], "Jö\u{FFFD}", true),
    (Array("FN;CHARSET=GBK:".utf8) + [0xC2, 0xAC], "卢", false),
    (Array("NOTE;CHARSET=KOI8-R:a\nFN:".utf8) + [0xE4, 0xC1], "Да", true),
  ])
  func decodesEachValue(line: [UInt8], name: String, isRepair: Bool) async throws {
    let loaded = try await contacts(resolver.item(data: Data(Array(card("2.1", "#").utf8).replacing([35], with: line))))
    #expect(
      loaded.value.map(\.displayName) == [name] && loaded.report.brief == (isRepair ? ["repaired encoding 1"] : []))
  }

  @Test func readsUTF16WhateverItsCharsetsSay() async throws {
    let data = try await resolver.data(
      from: ItemProvider(card("2.1", "FN;CHARSET=Windows-1252:Jö")), as: .utf16PlainText
    ).value
    #expect(try await contacts(resolver.item(data: data)).value.map(\.displayName) == ["Jö"])
  }

  @Test func understandsAndroidsRows() async throws {
    let source = card(
      "2.1", "TEL;X-Boat:1", "X-ANDROID-CUSTOM:vnd.android.cursor.item/nickname;Jo;1;;",
      "X-ANDROID-CUSTOM:vnd.android.cursor.item/contact_event;--07-10;1;;")
    let contact = try await contacts(item(source)).value[0]
    #expect(
      contact.phones[0].label == "Boat" && contact.nicknames == ["Jo"]
        && contact.anniversary == Contact.Day(month: 7, day: 10))
  }

  @Test(arguments: [
    "Ada Alder\n+1 202 555 0100\nada@example.org\n47.60205, -122.324267",
    "Ada Alder, +1 202 555 0100, ada@example.org, 47.60205, -122.324267",
    "ada@example.org\nAda Alder\nTel: +1 202 555 0100\ngeo:47.60205,-122.324267",
    "Ada Alder <ada@example.org>\n47.60205 -122.324267\nPhone: +1 202 555 0100",
  ])
  func makesACardOfPastedText(text: String) async throws {
    let contact = try await resolver.load(Contact.self, from: ItemProvider(text)).value
    #expect(contact.formattedName == "Ada Alder" && contact.note == nil)
    #expect(contact.phones.map(\.value) == ["+1 202 555 0100"] && contact.emails.map(\.value) == ["ada@example.org"])
    #expect(contact.coordinate == Coordinate(latitude: 47.60205, longitude: -122.324267))
  }

  @Test(arguments: [
    ("Jo\n\u{202A}+1\u{A0}555\u{A0}123\u{2011}4567\u{202C}", ["Jo +1 555 123-4567"]),
    ("Jo\nTel. 030 123456 / 0171 7654321", ["Jo 030 123456 0171 7654321"]),
    ("Jo\n555-123-4567 (mobile)\nE: mailto:j@x.org.", ["Jo 555-123-4567 j@x.org"]),
    ("Jo <j@x.org>, Al <a@x.org>", ["Jo j@x.org", "Al a@x.org"]),
    ("Jo 555-123-4567\nAl 555-987-6543", ["Jo 555-123-4567", "Al 555-987-6543"]), ("Jo\n2024-03-09\n1990-2005", ["Jo"]),
  ])
  func findsDetailsWithoutLabels(text: String, expected: [String]) async throws {
    let found = try await contacts(ItemProvider(text)).value
    #expect(
      found.map { ([$0.formattedName ?? ""] + ($0.phones + $0.emails).map(\.value)).joined(separator: " ") } == expected
    )
  }

  @Test(arguments: [
    (["NOTE;QUOTED-PRINTABLE:=41=", "TEL:1"], ["NOTE:A", "TEL:1"]), (["NOTE:\\\\srv\\new"], ["NOTE:\\\\srv\\new"]),
    (["TEL;X-My phone:1"], ["TEL;X-My phone:1"]), (["TEL;TYPE=\"HOME\\,FAX\":1"], ["TEL;HOME;FAX:1"]),
    (
      ["TEL;X-CUSTOM(CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,=41=", "=42):1"],
      ["TEL;X-CUSTOM(CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,=41=42):1"]
    ),
  ])
  func rewritesTheHabitsOfVCard21(source: [String], expected: [String]) async throws {
    let text = try await convert(item(card("2.1", "N:a;;;;", source.joined(separator: "\r\n"))), to: .vCard).text
    #expect(text.cardLines == ["N:a;;;;"] + expected)
  }

  @Test func showsAContactAsText() async throws {
    let source = card(
      "3.0", "FN:Ada", "ORG:Alder", "TEL;TYPE=cell:+1 202 555 0100", "ADR;TYPE=home:;;1 Oak Rd;Eastmere;;;",
      "NOTE:Met 2024-03-09", "UID:1")
    let (text, _, losses) = try await convert(item(source), to: .plainText)
    #expect(
      text
        == "Ada\nOrganization: Alder\nPhone (cell): +1 202 555 0100\nAddress (home): 1 Oak Rd, Eastmere\nMet 2024-03-09\n"
    )
    #expect(losses == ["dropped contact.other 1", "approximated contact.addresses 1"])
    #expect(try await contacts(item(text)).value[0].phones == [Contact.Labeled("+1 202 555 0100", label: "cell")])
  }

  @Test func meetsGPXAtGist() async throws {
    #expect(
      resolver.routes(from: .vCard, to: .gpx).first?.description
        == "public.vcard -> Contact -> Gist -> GPX.Record -> com.topografix.gpx")
    let (text, _, losses) = try await convert(
      item(card("3.0", "FN:Ada", "GEO:1.5;2.5", "TEL:1") + card("4.0", "FN:Bo", "TEL:2")), to: .gpx)
    #expect(
      text.body == "<wpt lat=\"1.5\" lon=\"2.5\"><name>Ada</name></wpt>"
        && losses == ["skipped record 1", "dropped contact.phones 1"])
    #expect(try await convert(item(text), to: .vCard).text == card("3.0", "FN:Ada", "N:;Ada;;;", "GEO:1.5;2.5"))
  }

  @Test(
    arguments: [
      ("windows-1251", Array("Москва".utf8), "Москва", ["repaired encoding 1"]),
      ("windows-1251", [0xC2, 0xB3], "Ві", []), ("GBK", [0xD0, 0xBB, 0xC3, 0xA1], "谢谩", []),
    ] as [(String, [UInt8], String, [String])])
  func doubtsACharsetOnlyOnGoodEvidence(label: String, bytes: [UInt8], name: String, losses: [String]) async throws {
    let card = Data("BEGIN:VCARD\nVERSION:2.1\nFN;CHARSET=\(label):".utf8) + bytes + Data("\nEND:VCARD\n".utf8)
    let loaded = try await resolver.load(Contact.self, from: resolver.item(data: card))
    #expect(loaded.value.formattedName == name && loaded.report.brief == losses)
  }

  @Test(arguments: [
    ("[\"vcard\",\n[[,", "2: cannot read the jCard: did not expect ','"),
    (
      "[\"vcard\", [[\"fn\", {\"a\": -1e2, \"b\": []},\n\n\"text\" \"A\"]]]",
      "3: cannot read the jCard: did not expect '\"A\"]]]'"
    ),
    ("[\"vcard\", [[\"f\\\"n\n\"]]]", "1: cannot read the jCard: the line ends inside a string"),
    ("[\"vcard\",\n[[\"fn\", {}", "2: cannot read the jCard: it ends too soon"),
    ("[\"vcard\", []]\nmore", "2: cannot read the jCard: did not expect 'more'" + wayOut),
  ])
  func saysWhereAJCardGoesWrong(text: String, message: String) async {
    #expect(await failure { try await convert(item(text, name: "a.json"), to: .vCard) } == "a.json:" + message)
  }
}
