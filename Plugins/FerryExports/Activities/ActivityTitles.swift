@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// The titles that Garmin's export gives its activities. Its files have other ids, so they are known by their starts.
struct ActivityTitles: Sendable {
  private struct Entry: Sendable {
    let start: Date
    let title: String?
    let summary: String?
  }

  /// A device's first sample may come so many seconds after its start.
  private static let tolerance: TimeInterval = 60

  /// The entries under the minutes of their starts.
  private var entries: [Int: [Entry]] = [:]

  static func isList(_ name: String) -> Bool { name.hasSuffix("summarizedactivities.json") }

  /// Adds those of a list, which is read an activity at a time.
  mutating func read(_ source: ByteSource, _ context: HandlerContext) throws {
    var json = try JSONReader(source, format: "list of activities", context)
    guard try json.enterArray() else { return }
    while try json.nextElement(), try json.enterObject() {
      while let key = try json.nextKey() {
        guard key == "summarizedActivitiesExport", try json.enterArray() else {
          _ = try json.readValue()
          continue
        }
        while try json.nextElement() { add(try json.readValue()) }
      }
    }
    let topic = RecordField.Topic(
      "export.list", .exportTable, title: "the other values in Garmin's list", role: .fileDetail)
    context.report(.dropped, RecordField(topic.name, about: topic, .text(topic.title)), "")
  }

  func describe(_ place: Place) -> Place {
    guard !entries.isEmpty, let start = place.measures?.start else { return place }
    let near = (-1...1).flatMap { entries[Self.minute(of: start) + $0] ?? [] }
    func lag(_ entry: Entry) -> TimeInterval { abs(entry.start.timeIntervalSince(start)) }
    guard let entry = near.min(by: { lag($0) < lag($1) }), lag(entry) <= Self.tolerance else { return place }
    var place = place
    place.name = entry.title ?? place.name
    place.summary = entry.summary ?? place.summary
    return place
  }

  private mutating func add(_ activity: JSONValue) {
    guard let milliseconds = (activity["startTimeGmt"] ?? activity["beginTimestamp"])?.numberValue else { return }
    let start = Date(timeIntervalSince1970: milliseconds / 1000)
    let entry = Entry(
      start: start, title: activity["name"]?.string?.nonBlank, summary: activity["description"]?.string?.nonBlank)
    entries[Self.minute(of: start), default: []].append(entry)
  }

  private static func minute(of time: Date) -> Int { time.wholeSecondsSince1970 / 60 }
}

extension Facet {
  /// What an export's own list says of its activities, besides their titles.
  static let exportTable: Facet = Facet("export.table", title: "the other columns of the export's table")
}
