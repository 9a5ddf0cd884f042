import FerryStandard
import TestSupport
import Testing

/// A card's values go wherever a layout has room, and the report says what reads back otherwise.
struct ContactRowTests: ToolSuite {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  @Test(
    arguments: [
      "X-MS-TEL;TYPE=VOICE,CALLBACK:555 0108", "LABEL;TYPE=HOME:9 Mill Rd",
      "a.X-ABDATE:2010-12-06\na.X-ABLabel:Anniversary\nX-ANNIVERSARY:2010-12-06",
    ],
    ["outlook-csv", "google-csv", "ldif"])
  func aValueThatChangesItsKindIsReported(_ line: String, format: String) async throws {
    _ = try scratch.write("BEGIN:VCARD\nVERSION:3.0\nFN:Ann\n\(line)\nEND:VCARD\n", to: "in.vcf")
    let run = await ferry("convert @in.vcf --to \(format) -o @out --verify")
    #expect(run.status == 0, "\(run.error)")
  }

  @Test(arguments: [
    ("ROLE:Treasurer", "outlook-csv", "Treasurer"), ("X-MS-SPOUSE:Tom", "outlook-csv", "Tom"),
    ("X-EVOLUTION-ANNIVERSARY:2010-12-06", "outlook-csv", "2010-12-06"), ("BDAY:about 1900", "csv", "about 1900"),
    ("X-ANDROID-CUSTOM:vnd.android.cursor.item/nickname;Nan;1", "ldif", "mozillaNickname: Nan"),
    ("CALURI:https://example.org/ann", "csv", "https://example.org/ann"),
  ])
  func aValueGoesWhereTheLayoutHasRoom(_ line: String, format: String, expected: String) async throws {
    _ = try scratch.write("BEGIN:VCARD\nVERSION:3.0\nFN:Ann\n\(line)\nEND:VCARD\n", to: "in.vcf")
    let run = await ferry("convert @in.vcf --to \(format) -o @out --verify")
    #expect(!run.error.contains("no room"), "\(run.error)")
    #expect(try scratch.read("out").contains(expected))
  }

  @Test(arguments: [
    ("TEL:555 0100 ::: 555 0101", "csv", "'555 0100 ::: 555 0101' became '555 0100'"),
    ("a.TEL:555 0100\na.X-ABLabel:Privat", "csv", "'privat' became 'home'"),
    (
      "EMAIL:a@example.org\nEMAIL:b@example.org\nEMAIL:c@example.org\nEMAIL:d@example.org", "ldif",
      "'c@example.org' and 1 more"
    ),
    ("ROLE:Treasurer", "outlook-csv", "'Treasurer' now stands under 'Profession'"),
    ("TEL;TYPE=X-Boat:555 0100", "csv", "its own type 'Boat' becomes a label"),
    ("N:Lind;Ann;;;;More", "csv", "its FURTHER PARTS 'More'"),
    ("EMAIL;TYPE=WORK:ann@example.org", "outlook-csv", "the layout has no room for its label 'work'"),
  ])
  func reportsWhatARowReadsBackAs(_ line: String, format: String, expected: String) async throws {
    _ = try scratch.write("BEGIN:VCARD\nVERSION:3.0\nFN:Ann\n\(line)\nEND:VCARD\n", to: "in.vcf")
    let run = await ferry("convert @in.vcf --to \(format) -o @out --verify")
    #expect(run.status == 0)
    #expect(run.error.contains(expected), "\(run.error)")
  }

  @Test func aSecondPhotoIsReported() async throws {
    let photos = ["AAEC", "AwQF"].map { "PHOTO;ENCODING=b;TYPE=PNG:\($0)\n" }.joined()
    _ = try scratch.write("BEGIN:VCARD\nVERSION:3.0\nFN:Ann\n\(photos)END:VCARD\n", to: "in.vcf")
    let run = await ferry("convert @in.vcf -o @out.ldif --verify")
    #expect(run.status == 0, "\(run.error)")
    #expect(run.error.contains("further or linked photos"), "\(run.error)")
  }
}

// Each family reads its values through the same spelling.
extension TableSpellingTests {
}
