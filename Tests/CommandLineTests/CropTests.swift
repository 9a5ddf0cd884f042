import FerryStandard
import TestSupport
import Testing

/// A cropped file has nothing of what was cut.
struct CropTests: ToolSuite {
  /// In FIT's seconds: 2024-05-01T10:00:00Z.
  private static let start: Int = 1_083_492_000

  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func crop(_ file: String, to stretch: String) async throws -> (file: FITFile, said: String) {
    let run = await ferry("convert @\(file) --edit crop=\(stretch) --verify -o @out.fit")
    try #require(run.status == 0, "\(run.error)")
    return (FITFile(try Data(contentsOf: scratch["out.fit"])), run.error)
  }

  @Test func noMessageHasAPositionOfTheStretchThatWasCut() async throws {
    try copy("cases/activities/crop-keeps-splits.fit", to: "run.fit")
    let (file, said) = try await crop("run.fit", to: "500m..")
    #expect(file[20, 0].first == 536_930_564)
    #expect(Set(file.messages.flatMap(\.fields.values)).isDisjoint(with: [536_870_912, 536_894_773]))
    #expect(Set(file.messages.map(\.number)) == [0, 18, 19, 20, 21, 34])
    #expect(said.contains("dropped splits and efforts on segments"), "\(said)")
  }

  @Test func noCopyOfTheLineAndNoTotalOfItStays() async throws {
    try copy("cases/maps/polyline.geojson", to: "ride.geojson")
    #expect(await ferry("convert @ride.geojson --edit crop=1km.. -o @out.geojson").status == 0)
    #expect(try !scratch.read("out.geojson").contains("_m_eHg"))
    try scratch.write(
      """
      <gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><trk><extensions>
      <s:TrackStatsExtension xmlns:s="http://www.garmin.com/xmlschemas/TrackStatsExtension/v1"><s:Distance>222390</s:Distance>
      </s:TrackStatsExtension></extensions>
      <trkseg><trkpt lat="1" lon="2"/><trkpt lat="2" lon="2"/><trkpt lat="3" lon="2"/></trkseg></trk></gpx>
      """, to: "ride.gpx")
    #expect(await ferry("convert @ride.gpx --edit crop=1km.. -o @out.gpx").error.contains("the device's totals"))
    #expect(try !scratch.read("out.gpx").contains("222390"))
  }

  /// Twenty lengths of 25 m and 30 s in two laps, whose records have no distances.
  @Test func aSwimKeepsItsDistancesAndItsOwnLengths() async throws {
    let start = Self.start
    func summary(_ number: Int, lengths: Range<Int>, _ more: [Int: Int]) -> FITFile.Message {
      let time = lengths.count * 30000
      let fields = [
        253: start + lengths.upperBound * 30, 2: start + lengths.lowerBound * 30, 7: time, 8: time,
        9: lengths.count * 2500,
      ]
      return FITFile.Message(number, fields.merging(more) { $1 })
    }
    var messages = [FITFile.Message(0, [0: 4, 1: 1, 4: start]), FITFile.Message(7, [1: 190])]
    messages += (0...60).map { FITFile.Message(20, [253: start + $0 * 10, 3: 120, 29: $0 * 100]) }
    messages += (0..<20).map { FITFile.Message(101, [253: start + 600, 254: $0, 2: start + $0 * 30, 3: 30000]) }
    messages += [summary(19, lengths: 0..<10, [35: 0]), summary(19, lengths: 10..<20, [35: 10])]
    messages += [summary(18, lengths: 0..<20, [5: 5]), FITFile.Message(216, [253: start + 300, 0: 18, 2: 600_000])]
    try FITFile(messages).data.write(to: scratch["swim.fit"])

    let (file, said) = try await crop("swim.fit", to: "2min..")
    #expect(file[19, 9] == [15000, 25000])
    #expect(file[18, 9] == [40000])
    #expect(file[101, 2] == (4..<20).map { start + $0 * 30 })
    #expect(file[101, 254] == Array(0..<16))
    #expect(file[19, 35] == [6])
    #expect(file[7, 1] == [190])
    #expect(file[20, 29] == [])
    #expect(file[216, 2] == [])
    #expect(said.contains("times in zones"), "\(said)")
    #expect(said.contains("accumulated power"), "\(said)")
  }
}
