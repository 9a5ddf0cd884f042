import FerryKit
import FerryStandard
import TestSupport
import Testing

/// What `drop` and `keep` take out stays nowhere.
struct DropAndKeepTests: ToolSuite {
  private static let club: String = """
    Name,Phone,Medical notes,Notes
    Ann Abbot,555 0101,Nut allergy,Mind her Nut allergy
    Bo Berg,555 0102,,Treasurer

    """
  private static let ride: String = """
    <gpx version='1.1' xmlns='http://www.topografix.com/GPX/1/1' xmlns:x='urn:x'><trk><name>Ride</name>
    <extensions><x:AvgHeartRate>171</x:AvgHeartRate><x:bike>Red</x:bike></extensions><trkseg>
    <trkpt lat='1' lon='2'><time>2024-05-01T08:00:00Z</time><extensions><x:hr>171</x:hr><x:cad>80</x:cad></extensions></trkpt>
    <trkpt lat='1' lon='2.001'><time>2024-05-01T08:00:30Z</time><extensions><x:hr>171</x:hr><x:bpm>172</x:bpm></extensions>
    </trkpt></trkseg></trk></gpx>
    """

  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func convert(_ input: String, _ edit: String, to output: String) async throws -> String {
    let run = await ferry("convert @\(input) --edit \(edit) -o @\(output)")
    #expect(run.status == 0, "\(run.error)")
    return try scratch.read(output)
  }

  @Test(arguments: ["vcf", "csv", "ldif", "txt"], ["keep=name,phone", "drop=medical-notes"])
  func aColumnStaysOutOfASharedBook(format: String, edit: String) async throws {
    try scratch.write(Self.club, to: "club.csv")
    #expect(await ferry("convert @club.csv -o @club.xlsx").status == 0)
    let text = try await convert("club.xlsx", edit, to: "shared.\(format)")
    #expect(!text.contains("allergy") && !text.lowercased().contains("medical"), "\(text)")
    #expect(text.contains("Ann Abbot") && text.contains("555 0102"))
    #expect(text.contains("Treasurer") == edit.hasPrefix("drop"))
  }

  @Test func anEntryIsNotNamedByWhatWasDropped() async throws {
    try scratch.write("dn: mail=ann@example.org\nobjectClass: person\ncn: Ann\nmail: ann@example.org\n", to: "in.ldif")
    #expect(try await !convert("in.ldif", "drop=email", to: "out.ldif").contains("example.org"))
  }

  @Test func aPartOfANameLeavesTheWholeToo() async throws {
    try scratch.write("BEGIN:VCARD\r\nVERSION:3.0\r\nN:Li;Ann;;;\r\nFN:Ann Li\r\nEND:VCARD\r\n", to: "in.vcf")
    #expect(try await convert("in.vcf", "drop=name.family", to: "out.vcf").contains("N:;Ann;;;\r\nFN:Ann\r\n"))
  }

  @Test func aHeartRateLeavesEveryExtension() async throws {
    try scratch.write(Self.ride, to: "ride.gpx")
    let text = try await convert("ride.gpx", "drop=points.heart-rate", to: "shared.gpx")
    #expect(!text.contains("171") && !text.contains("172"), "\(text)")
    #expect(text.contains(">Red<") && text.contains(">80<"))
    let bare = try await convert("ride.gpx", "keep=points", to: "bare.gpx")
    #expect(bare.contains("2.001") && !["Ride", "Red", "2024", ">80<"].contains(where: bare.contains), "\(bare)")
  }

  @Test func aHeartRateLeavesTheLapsAndTheDevicesOwnMessages() async throws {
    let start = 1_083_000_000
    let records = (0..<3).map {
      FITFile.Message(20, [253: start + $0, 0: 500_000_000 + $0, 1: 100_000_000, 3: 171, 7: 200])
    }
    let lap = FITFile.Message(19, [253: start + 2, 2: start, 7: 2000, 8: 2000, 15: 171, 16: 171])
    let file = FITFile([.init(0, [0: 4])] + records + [.init(233, [2: 171]), lap])
    try file.data.write(to: scratch["ride.fit"])
    let run = await ferry("convert @ride.fit --edit drop=points.heart-rate -o @shared.fit")
    #expect(run.status == 0, "\(run.error)")
    let messages = FITFile(try Data(contentsOf: scratch["shared.fit"])).messages
    #expect(!messages.contains { $0.fields.values.contains(171) })
    #expect(messages.filter { $0.number == 20 }.map { $0.fields[7] } == [200, 200, 200])
  }

  @Test func aCacheLosesItsHint() async throws {
    let cache =
      "<g:cache><g:name>Oak</g:name><g:owner id='77'>Eve</g:owner><g:encoded_hints>Root</g:encoded_hints></g:cache>"
    let root =
      "<gpx version='1.0' xmlns='http://www.topografix.com/GPX/1/0' xmlns:g='http://www.groundspeak.com/cache/1/0/1'>"
    try scratch.write("\(root)<wpt lat='1' lon='2'><name>GC1</name>\(cache)</wpt></gpx>", to: "in.gpx")
    let text = try await convert("in.gpx", "drop=hint,owner", to: "out.gpx")
    #expect(text.contains("Oak") && !["Root", "Eve", "77"].contains(where: text.contains), "\(text)")
  }

  @Test(arguments: ["drop=medcal-notes", "keep=name,phon", "drop=email"])
  func aNameThatNoRecordHasIsWrongUsage(edit: String) async throws {
    try scratch.write(Self.club, to: "club.csv")
    let run = await ferry("convert @club.csv --edit \(edit) --to vcf")
    #expect(run.status == 2)
    #expect(run.error.contains("no record has a field"))
  }

  private struct Member: CodableRecord, Equatable {
    var name: String
    var age: Int
    var weight: Double?
    var notes: [String]
    var joined: Date
  }

  @Test func aProgramsOwnRecordLosesWhatItCan() async throws {
    let member = Member(name: "Ann", age: 40, weight: 60, notes: ["x"], joined: Date(timeIntervalSince1970: 0))
    let resolver = try Resolver(plugins: [])
    let edited = try resolver.editing([ItemProvider(member)], with: ["drop=weight,notes"])
    let found = try await resolver.load(Member.self, from: edited[0]).value
    #expect(found == Member(name: "Ann", age: 40, notes: [], joined: member.joined))
    let impossible = try resolver.editing([ItemProvider(member)], with: ["drop=age"])
    let error = await #expect(throws: TransferError.self) { try await resolver.load(Member.self, from: impossible[0]) }
    #expect(error?.message == "a member cannot be without 'age'")
  }

  @Test func aLogWithoutItsTimesStaysATrack() async throws {
    let rows = (0..<3).map { "2024-05-01T06:00:0\($0)Z,47.000\($0),8.5\n" }
    try scratch.write("time,lat,lon\n" + rows.joined(), to: "log.csv")
    #expect(await ferry("convert @log.csv --edit drop=points.time --verify -o @shared.csv").status == 0)
    #expect(await ferry("info @shared.csv").output.contains("1 track"))
  }
}
