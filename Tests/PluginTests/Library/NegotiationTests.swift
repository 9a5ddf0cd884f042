import Testing

struct NegotiationTests {
  @Test(arguments: [
    ("golden/walk.gpx", "application/octet-stream", ContentType.gpx), ("golden/walk.gpx", "application/xml", .gpx),
    ("golden/walk.gpx", "text/plain; charset=UTF-8", .gpx), ("golden/walk.gpx", "text/vcard", .gpx),
    ("golden/query.zip", "application/zip", .pocketQuery), ("golden/picture.png", "nonsense", .png),
  ])
  func takesAMediaTypeAsAHint(path: String, mimeType: String, type: ContentType) throws {
    let item = try resolver.item(data: Data(contentsOf: fixture(path)), mimeType: mimeType)
    #expect(item.hasRepresentation(conformingTo: type))
  }

  @Test func heedsTheParameters() async throws {
    let card = Data("BEGIN:VCARD\nVERSION:3.0\nFN:".utf8) + [0xCE, 0xEB, 0xFF] + Data("\nEND:VCARD\n".utf8)
    let upload = try resolver.item(data: card, mimeType: "text/vcard; charset=\"windows-1251\"")
    #expect(try await resolver.load(Contact.self, from: upload).value.formattedName == "Оля")
    #expect(resolver.types.type(mimeType: "Text/VCard; charset=utf-8; version=4.0") == .vCard4)
    #expect(try resolver.item(data: Data("damaged".utf8), mimeType: "text/vcard;version=4.0").types == [.vCard4])
    #expect(throws: TransferError.self) { try resolver.item(data: card, mimeType: "text/vcard;charset=martian") }
  }

  @Test(
    arguments: [
      (nil, "text/vcard"), ("*/*", "text/vcard"), ("TEXT/*", "text/vcard"), ("text/x-vcard", "text/vcard"),
      ("text/vcard;version=4.0", "text/vcard;version=4.0"), ("text/vcard; charset=\"UTF-8\"", "text/vcard"),
      ("text/plain;q=0.9, text/vcard;q=0.8", "text/plain;charset=utf-8"), ("text/plain, text/vcard", "text/vcard"),
      ("text/*, text/vcard;q=0", "text/csv"),
      ("text/vcard, text/vcard;version=3.0;q=0", "text/vcard;version=4.0"),
      ("text/plain;note=\"a,b\", application/vcard+json;q=0.1", "application/vcard+json"),
      ("text/html, image/*", nil), ("*/*;q=0", nil), ("text/vcard;q=2", nil), ("text/vcard;version=9", nil),
    ] as [(String?, String?)])
  func choosesByWeightAndThenByFidelity(header: String?, expected: String?) {
    let contact = ItemProvider(Contact(formattedName: "Ada"))
    #expect(resolver.bestType(for: contact, accepting: header)?.preferredMIMEType == expected)
  }

  @Test func namesADownloadSafely() {
    #expect(ContentType.gpx10.preferredMIMEType == "application/gpx+xml")
    #expect(ContentType.pocketQuery.preferredMIMEType == "application/zip")
    #expect(ItemProvider(suggestedName: "../a\"\r\nb").fileName(for: .vCard4) == "_a___b.vcf")
    #expect(ItemProvider().fileName(for: .gpx) == "item.gpx")
  }
}
