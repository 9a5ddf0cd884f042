@_spi(Plugins) import FerryGist
import FerryKit

/// What the records of one file come to, as far as their fields show.
struct Survey: Sendable {
  struct Field: Sendable {
    let name: String
    let title: String
    let role: RecordField.Topic.Role
    /// Whether it is one of many under a topic, and not a member of the record.
    let isOfRest: Bool
    /// How many records have it.
    var count: Int = 0
  }

  private(set) var kinds: Census = Census()
  private(set) var contained: Census = Census()
  /// How many records have each value of the field `type`.
  private(set) var types: [String: Int] = [:]
  /// In the order in which they first came.
  private(set) var fields: [Field] = []
  private(set) var times: ClosedRange<Date>?
  private(set) var latitudes: ClosedRange<Double>?
  private(set) var longitudes: ClosedRange<Double>?
  /// The sums of the records' ``Measures``.
  private(set) var measures: [String: Double] = [:]
  private(set) var failedFixCount: Int = 0
  private(set) var spikes: [Spikes.Spike] = []
  private(set) var losses: [Loss] = []
  private var fieldPlaces: [String: Int] = [:]
  private var mergeables: [any MergeableRecord] = []

  /// Reads an item in each way that there is, and keeps the one that finds the most.
  static func best(of item: ItemProvider, in resolver: Resolver, options: TransferOptions) async throws -> Survey {
    var surveys: [Survey] = []
    var firstFailure: TransferError?
    for reading in resolver.readings(of: item) {
      let survey = Locked(Survey())
      do {
        let report = try await resolver.inspect(item, as: reading, options: options) { record in
          survey.withLock { $0.add(record) }
        }
        survey.withLock { $0.losses = report.losses }
        surveys.append(survey.withLock(\.self))
      } catch let error as TransferError {
        firstFailure = firstFailure ?? error
      }
    }
    if surveys.isEmpty, let firstFailure { throw firstFailure }
    return surveys.max { $0.richness < $1.richness } ?? Survey()
  }

  var duplicates: (count: Int, probable: [[String]]) { Resolver.duplicates(among: mergeables) }

  /// How many values were found beyond names and notes, which any text has.
  private var richness: Int {
    fields.filter { !$0.name.hasPrefix("name") && $0.name != "summary" }.map(\.count).reduce(0, +)
  }

  private mutating func add(_ value: any Sendable) {
    let record = value as? any FacetedRecord
    let kind = record?.recordKind ?? .record
    kinds.add(kind)
    for (noun, count) in record?.containedRecords ?? [:] { contained.add(noun, count: count) }
    if let mergeable = value as? any MergeableRecord { mergeables.append(mergeable) }
    var seen: Set<String> = []
    let own = record?.fields ?? []
    for field in own {
      let isFirst = seen.insert(field.name).inserted
      if isFirst { count(field.name, like: field) }
      if let topic = field.topic, seen.insert(topic.name).inserted { count(topic.name, like: field) }
      switch field.value {
      case .text(let text) where field.name == "type" && isFirst: types[text, default: 0] += 1
      case .text(let text) where field.sort == .time: if let day = Period(text, in: nil) { times.include(day.start) }
      case .time(let time): times.include(time)
      case .position where field.isWhereItIs: include(field.value)
      case .series(let series): for value in series.runs.joined() { include(value) }
      default: break
      }
    }
    guard let found = record.map({ Measures(of: $0, with: own) }) else { return }
    measures.merge(found.values, uniquingKeysWith: +)
    failedFixCount += found.failedFixCount
    spikes += found.spikes
    for field in found.fields where !seen.contains(field.name) { count(field.name, like: field) }
  }

  private mutating func count(_ name: String, like field: RecordField) {
    let place = fieldPlaces[name] ?? fields.count
    let isOfRest = field.topic != nil && (field.facet.whole == nil || name != field.name)
    if place == fields.count {
      fields.append(Field(name: name, title: field.title, role: field.role, isOfRest: isOfRest))
    }
    fieldPlaces[name] = place
    fields[place].count += 1
  }

  private mutating func include(_ value: RecordField.Value) {
    switch value {
    case .time(let time): times.include(time)
    case .position(let latitude, let longitude) where latitude != 0 || longitude != 0:
      latitudes.include(latitude)
      longitudes.include(longitude)
    default: break
    }
  }
}

extension Optional {
  fileprivate mutating func include<Bound>(_ value: Bound) where Wrapped == ClosedRange<Bound> {
    self = min(self?.lowerBound ?? value, value)...max(self?.upperBound ?? value, value)
  }
}
