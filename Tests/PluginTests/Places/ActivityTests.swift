@_spi(Plugins) import FerryFIT
import FerryTCX
import Testing

/// What devices and services find in the activities that Ferry writes as FIT.
struct ActivityTests {
  private static let session: Int = 18
  private static let coursePoint: Int = 32

  private func fit(_ name: String) async throws -> (file: FITFile, losses: [String]) {
    let output = try await convert(item(fixture: "cases/activities/\(name)"), to: .fit)
    return (FITFile(output.data), output.losses)
  }

  /// Times are in milliseconds, and distances in centimetres.
  @Test(arguments: [
    ("pause.gpx", 7, 3_720_000), ("pause.gpx", 8, 120_000), ("lap-before-points.tcx", 8, 70000),
    ("lap-before-points.tcx", 9, 20000), ("treadmill.tcx", 9, 350_000),
  ])
  func aSessionHasItsTotals(name: String, field: Int, value: Int) async throws {
    #expect(try await fit(name).file[Self.session, field] == [value])
  }

  @Test func aTurnOnTheWayBackIsPlacedByItsTime() async throws {
    #expect(try await fit("out-and-back.tcx").file[Self.coursePoint, 4].last == 82242)
  }

  @Test func coursePointsComeInTheOrderOfTheWay() async throws {
    let course = try await resolver.load(
      Place.self, from: resolver.item(data: convert(item(fixture: "cases/activities/course.gpx"), to: .fit).data))
    #expect(course.value.children.map(\.name) == ["Early", "Late"])
  }

  @Test func aChainNamesTheWayOut() async throws {
    let report = try await resolver.data(from: item(fixture: "cases/activities/two-days.gpx"), as: .fit).report
    #expect(report[.approximated, .fitStructure]?.examples.first?.detail.contains("--split") == true)
  }

  @Test func aLapsValueThatDoesNotFitIsReported() async throws {
    let report = try await resolver.data(from: item(fixture: "cases/activities/lap-out-of-range.tcx"), as: .fit).report
    #expect(report.losses.flatMap(\.fields).contains("laps.calories"))
  }

  @Test func theLegsOfAnEventReturnToOneFile() async throws {
    let legs = try await convert(item(fixture: "cases/activities/multisport.fit"), to: .tcx)
    let file = FITFile(try await convert(item(legs.text), to: .fit).data)
    #expect(file[Self.session, 5] == [0, 2, 1])
  }
}
