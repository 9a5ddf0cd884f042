import Testing

/// What a program can learn of files before it converts them.
struct SurveyTests {
  private static let ann: String = "BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Ann Berg\r\nEMAIL:ann@example.org\r\nEND:VCARD\r\n"
  private static let places: String = "name,lat,lon,elevation\nHut,47.5,11.25,1200\nLake,47.25,11.5,\n"

  @Test func countsRecordsAndTheirFields() async throws {
    let survey = try await resolver.survey([item(Self.places, name: "places.csv")])
    #expect(survey.description == "2 waypoints")
    #expect(survey.fields.first { $0.name == "name" }?.count == 2)
    #expect(survey.fields.first { $0.name == "elevation" }?.count == 1)
    #expect(survey.bounds?.latitudes == 47.25...47.5)
    #expect(survey.firstRecords.count == 2)
    #expect(survey.losses.isEmpty)
  }

  @Test func findsDuplicatesAcrossFiles() async throws {
    let survey = try await resolver.survey([item(Self.ann), item(Self.ann)])
    #expect(survey.duplicates.count == 1)
    #expect(!survey.edits.contains { $0.name == "reverse" })
  }

  @Test func aRehearsalReportsWhatTheConversionDoes() async throws {
    let table = try item(Self.places, name: "places.csv")
    let rehearsed = try await resolver.rehearse([table], as: .vCard4)
    let converted = try await resolver.data(from: table, as: .vCard4).report
    #expect(rehearsed.briefLines == converted.briefLines)
    #expect(try await resolver.rehearse([table], as: .gpx).weightOfLosses < rehearsed.weightOfLosses)
  }
}
