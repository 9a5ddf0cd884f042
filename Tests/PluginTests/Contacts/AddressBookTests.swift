import FerryAddressBooks
import FerryTesting
import Testing

struct AddressBookTests {
  private func people(_ source: ItemProvider) async throws -> [Contact] {
    try await resolver.loadAll(Contact.self, from: source).value
  }

  @Test func keepsItsPromises() async throws {
    let cards = try await people(item(fixture: "books/google.csv")) + people(item(fixture: "books/phone.vcf"))
    #expect(AddressBooksPlugin().check(samples: cards) == [])
  }

  @Test(arguments: [("google.csv", ContentType.googleCSV), ("outlook.csv", .outlookCSV), ("book.ldif", .ldif)])
  func knowsALayoutByItsContent(file: String, type: ContentType) throws {
    #expect(resolver.types.type(of: try Data(contentsOf: fixture("books/\(file)"))) == type)
  }

  @Test(arguments: ["Name,E-mail\nMara,m@example.org\n", "lat,lon\n47.6,-122.3\n"])
  func takesNoBinaryDataForATable(table: String) async throws {
    let binary = Data(("\u{7F}\0\0\u{1}\n" + table).utf8)
    #expect(resolver.types.type(of: Data(table.utf8)).conforms(to: .commaSeparatedText))
    #expect(resolver.types.type(of: binary) == .data)
    let stated = ItemProvider(data: binary, type: .contactsCSV)
    #expect(await failure { try await people(stated) }?.contains("this is binary data, not a table") == true)
  }

  @Test func bringsAnUnknownColumnBackToATable() async throws {
    let cards = try await convert(item("Name,Mobile,Shoe size\nMara Lind,0555 0101,038\n"), to: .vCard)
    let table = try await convert(item(cards.text), to: .contactsCSV).text
    #expect(table.contains(",Shoe size\r\n"))
    #expect(try await people(item(table)) == people(item(cards.text)))
  }

  @Test(arguments: [("Name,Mobile", "Met @ work"), ("First name,Last name", "Sent to desk@example.org")])
  func readsAHeadingWithAnAtSign(known: String, heading: String) async throws {
    let cards = try await people(item("\(known),\(heading)\nMara,0555 0101,yes\n"))
    #expect(cards.count == 1)
    let table = try await convert(ItemProvider(#require(cards.first)), to: .contactsCSV).text
    #expect(table.contains(",\(heading)\r\n"))
    #expect(try await people(item(table)).map(\.formattedName) == cards.map(\.formattedName))
  }

  @Test(arguments: ["m@example.org", "Mara <m@example.org>"])
  func takesNoContactForAHeader(address: String) async throws {
    let rows = Data("Mara,\(address),Mobile,0555 0101,Fax,0555 0102\n".utf8)
    let message = await failure { try await people(ItemProvider(data: rows, type: .contactsCSV)) }
    #expect(message?.contains("the table has no header") == true)
  }

  @Test func keepsControlCharactersOutOfAHeader() async throws {
    let entry = ItemProvider(data: Data("dn: cn=Mara\ncn: Mara\nshoe\u{1}size: 38\n".utf8), type: .ldif)
    let table = try await convert(entry, to: .contactsCSV)
    #expect(table.text.contains(",shoe size\r\n"))
    #expect(table.losses == ["approximated encoding 1"])
    #expect(try await people(item(table.text)).map(\.formattedName) == ["Mara"])
  }

  @Test(arguments: [ContentType.contactsCSV, .googleCSV, .outlookCSV])
  func keepsNULsOutOfATable(type: ContentType) async throws {
    var card = Contact()
    card.name = Contact.Name(given: "Mara")
    card.note = String(repeating: "a\0", count: 200)
    let table = try await convert(ItemProvider(card), to: type)
    #expect(table.losses.contains("approximated encoding 1"))
    #expect(try await people(item(table.text)).map(\.note) == [String(repeating: "a\u{FFFD}", count: 200)])
  }

  @Test func readsBackAVeryWideTable() async throws {
    var card = Contact(formattedName: "Mara")
    card.emails = (1...2000).map { Contact.Labeled("m\($0)@example.org") }
    let table = try await convert(ItemProvider(card), to: .contactsCSV).text
    #expect(try await people(item(table)).map { $0.emails.map(\.value) } == [card.emails.map(\.value)])
  }

  @Test(arguments: [
    ("Mara", "name,phone\nAnn,555 0101\nBo,555 0102"), ("Mara", "lat,lon\n47.6,-122.3\n47.7,-122.4"),
    ("a;b;c", "d;e;f"),
  ])
  func aTableInANoteStaysANoteInText(name: String, note: String) async throws {
    var card = Contact(formattedName: name)
    card.note = note
    let text = try await convert(ItemProvider(card), to: .plainText).text
    let read = try await people(item(text))
    #expect(read.map(\.formattedName) == [name])
    #expect(read.map(\.note) == [note])
  }

  @Test(arguments: [
    ["a;b", "c;d", "e;f"].map { ($0, "g;h") },
    [("Mara", "Call first, then mail")] + ["Ann", "Bo"].map { ($0, "tall, with glasses") },
    [("Voss,Mara", "tall, with glasses")] + ["Lee, Ann", "Ek, Bo"].map { ($0, "short, with a hat") },
  ])
  func notesThatTogetherLookLikeATableReadBack(namesAndNotes: [(name: String, note: String)]) async throws {
    let cards = namesAndNotes.map { name, note in
      var card = Contact(formattedName: name)
      card.note = note
      return card
    }
    let text = try await convert(ItemProvider(cards), to: .plainText).text
    let read = try await people(item(text))
    #expect(read.map(\.formattedName) == namesAndNotes.map(\.name))
    #expect(read.map(\.note) == namesAndNotes.map(\.note))
  }

  @Test func saysWhatOutlookHasNoRoomFor() async throws {
    var card = Contact(formattedName: "Mara")
    card.emails = (1...4).map { Contact.Labeled("m\($0)@example.org") }
    let report = try await resolver.data(from: ItemProvider(card), as: .outlookCSV).report
    #expect(report[.dropped, .contactEmails]?.examples.first?.detail.contains("m4@example.org") == true)
  }

  @Test(arguments: [ContentType.contactsCSV, .googleCSV, .outlookCSV, .ldif])
  func joinsSeveralNotes(in type: ContentType) async throws {
    let written = try await convert(
      item("BEGIN:VCARD\nVERSION:3.0\nFN:Mara\nNOTE:Alto\nNOTE:Owes 5\nEND:VCARD"), to: type)
    #expect(try await people(item(written.text)).map(\.note) == ["Alto\nOwes 5"])
    #expect(written.losses.map { $0.prefix { $0 != " " } } == ["approximated"])
  }

  @Test func mergesOnlyCopiesOfACardWithoutAName() async throws {
    let table = try item("Name,E-mail,Phone\n,a@example.org,\n,a@example.org,\n,a@example.org,0555 0101\n")
    #expect(try await people(table.unique()).count == 2)
  }

  @Test func saysThatATableHasNoGroups() async throws {
    let card = try item("BEGIN:VCARD\nVERSION:3.0\nFN:Mara\nwork.TEL:0555 0101\nEND:VCARD")
    #expect(try await convert(card, to: .contactsCSV).losses == ["approximated vcard.structure 1"])
  }

  @Test func keepsFormulasFromRunning() async throws {
    let table = try await convert(ItemProvider(Contact(formattedName: "=1+1")), to: .contactsCSV)
    #expect(table.text.contains("\r\n'=1+1"))
    #expect(try await people(item(table.text)).map(\.formattedName) == ["=1+1"])
  }

  @Test func mapsColumnsByAnOption() async throws {
    let table = try item("Wer,Wie\nMara,0555 0101\nFemi,0555 0102\n", name: "a.csv")
    #expect(await failure { try await people(table) }?.contains("Wer") == true)
    var options = TransferOptions()
    options.set("csv.columns", to: "Wer:name,Wie:mobile")
    let cards = try await resolver.loadAll(Contact.self, from: table, options: options).value
    #expect(cards.map { $0.phones.map(\.value) } == [["0555 0101"], ["0555 0102"]])
  }
}
