@_spi(Plugins) import FerryKit
import FerryStandard
import TestSupport
import Testing

/// Joining, parting, turning and despiking lines, as their users do.
struct MendingTests: ToolSuite {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  /// A line to the north, with a point for each step.
  private func line(
    _ steps: Range<Int>, from start: String = "2024-05-01T08:00:00Z", seconds: Double = 10, metres: Double = 30,
    named name: String? = nil
  ) throws -> Place {
    var points = Points()
    for step in steps {
      let index = points.append(Coordinate(latitude: 47 + Double(step) * metres / 111_195, longitude: 11))
      points.times[index] = try #require(Timestamp(start)).date + Double(step - steps.lowerBound) * seconds
      points[.heartRate][index] = 120
    }
    return Place(name: name, shapes: [.track([points])])
  }

  private func write(_ place: Place, to name: String) async throws {
    let type = try #require(Resolver.standard.types.type(named: String(name.split(separator: ".")[1])))
    try await Resolver.standard.write(ItemProvider(place), to: scratch[name], as: type)
  }

  private func places(in name: String) async throws -> [Place] {
    let item = try Resolver.standard.item(contentsOf: scratch[name])
    return try await Resolver.standard.loadAll(Place.self, from: item).value.filter { !$0.isHeader }
  }

  @Test(arguments: [("fit", "fit"), ("gpx", "gpx"), ("tcx", "fit"), ("gpx", "fit")])
  func joinsTheHalvesOfARide(input: String, output: String) async throws {
    try await write(line(0..<11), to: "morning.\(input)")
    try await write(line(10..<31, from: "2024-05-01T13:00:00Z"), to: "afternoon.\(input)")
    let run = await ferry("convert @afternoon.\(input) @morning.\(input) --edit join -o @ride.\(output) --verify")
    #expect(run.status == 0, "\(run.error)")
    let ride = try await places(in: "ride.\(output)")
    #expect(ride.map { $0.lines.map(\.count) } == [[11, 21]])
    guard output == "fit" else { return }
    #expect(ride[0].lines.map { $0[.distance].present.last?.rounded() } == [300, 900])
    #expect(ride[0].activity.totals?.duration == 300)
    #expect(ride[0].activity.totals?.distance?.rounded() == 900)
    let messages = FITFile(try Data(contentsOf: scratch["ride.fit"])).messages
    #expect([0, 18, 34].map { number in messages.count { $0.number == number } } == [1, 1, 1])
  }

  @Test func aJoinedTrackKeepsTheExtensionsOfItsPoints() async throws {
    for (name, hour) in [("a", "08"), ("b", "09")] {
      let point = "<trkpt lat='1' lon='2'><time>2024-05-01T\(hour):00:00Z</time><extensions><gear>\(name)</gear>"
      let track = "<trk><name>\(name)</name><trkseg>\(point)</extensions></trkpt></trkseg></trk>"
      try scratch.write(
        "<gpx version='1.1' xmlns='http://www.topografix.com/GPX/1/1'>\(track)</gpx>", to: "\(name).gpx")
    }
    let run = await ferry("convert @b.gpx @a.gpx --edit join -o @all.gpx")
    #expect(run.error.contains("dropped names from 1 track"))
    let text = try scratch.read("all.gpx").filter { !$0.isWhitespace }
    #expect(text.contains(try Regex("<trk><name>a</name><trkseg>.*<gear>a.*</trkseg><trkseg>.*<gear>b")))
  }

  @Test func partsATourIntoItsLocalDays() async throws {
    try await write(line(0..<5, from: "2024-05-01T20:30:00Z", seconds: 3600, named: "Tour"), to: "tour.gpx")
    let run = await ferry("convert @tour.gpx --edit days --option zone=Europe/Berlin --split -o @days")
    #expect(run.status == 0, "\(run.error)")
    #expect(try await places(in: "days/Tour 2024-05-01.gpx").map(\.lines[0].count) == [2])
    #expect(try await places(in: "days/Tour 2024-05-02.gpx").map(\.lines[0].count) == [3])
    let late = await ferry("convert @days --where time=2024-05-02 --option zone=Europe/Berlin --to gpx --dry-run")
    #expect(late.error.contains("left out 1 track"))
  }

  @Test func turnsARouteRoundWithoutItsTurns() async throws {
    var points = try line(0..<4).lines[0]
    points.names[1] = "Turn left"
    points.names[2] = "Left Bank"
    try await write(Place(name: "Out", shapes: [.route(points)]), to: "route.gpx")
    let run = await ferry("convert @route.gpx --edit reverse --edit course -o @back.fit")
    #expect(run.error.contains("dropped times"))
    #expect(run.error.contains("dropped left and right turns"))
    let back = try #require(try await places(in: "back.fit").first)
    #expect(try #require(back.coordinate).distance(to: try #require(points.coordinates[3])) < 0.1)
    #expect(back.children.map(\.name) == ["Left Bank"])
  }

  @Test(arguments: ["tcx", "fit", "gpx"])
  func removesASpikeWithItsDistance(format: String) async throws {
    var points = try line(0..<131).lines[0]
    points.coordinates[60] = Coordinate(latitude: 47.5, longitude: 11)
    try await write(Place(shapes: [.track([points])]), to: "run.\(format)")
    #expect(await ferry("info @run.\(format)").output.contains("1 spike, a detour of 107.54 km"))
    let run = await ferry("convert @run.\(format) --edit despike -o @run.\(format)")
    #expect(run.status == 0, "\(run.error)")
    let info = await ferry("info @run.\(format)").output
    #expect(info.contains("distance    3.9 km"), "\(info)")
    #expect(!info.contains("spike"))
  }

  @Test(arguments: [(1.0, 8.0), (10, 2500), (5, 420), (600, 150_000)])
  func leavesACleanJourneyAlone(seconds: Double, metres: Double) throws {
    var points = try line(0..<20, seconds: seconds, metres: metres).lines[0]
    // It waits at first, and comes back at the end.
    for index in 0..<12 { points.coordinates[index] = points.coordinates[12] }
    points.coordinates[19] = points.coordinates[17]
    let place = Place(shapes: [.track([points])])
    #expect(place.despiked == place)
  }

  @Test func joinsLinesInSwiftInTheOrderOfTheirTimes() throws {
    let parts = try [line(10..<13, from: "2024-05-01T09:00:00Z"), line(0..<7)]
    #expect(try Place(joining: parts).lines.map(\.count) == [7, 3])
  }

  @Test func fillsMissingTimesInAtThePaceOfTheOthers() async throws {
    var points = try line(0..<7, seconds: 20, metres: 60).lines[0]
    for index in [0, 2, 3, 6] { points.times[index] = nil }
    try await write(Place(shapes: [.track([points])]), to: "gaps.fit")
    let times = try await places(in: "gaps.fit")[0].lines[0].times.present
    #expect(zip(times, times.dropFirst()).map { $1.timeIntervalSince($0) } == Array(repeating: 20, count: 6))
  }
}
