@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics

/// What the records of some items come to, as far as their fields show. It is what the tool's `info` prints.
public struct Survey: Sendable {
  /// A field that some of the records have.
  public struct Field: Sendable {
    /// The name that `drop`, `keep` and the tool's `--where` take.
    public let name: String
    /// What people call it.
    public let title: String
    /// Whether it is one of many that a reader has left over, and not a member of the record.
    public let isOfRest: Bool
    /// How many records have it.
    public fileprivate(set) var count: Int = 0
    package let role: RecordField.Topic.Role
  }

  /// How many records' fields are kept.
  private static let firstRecordCount: Int = 8

  /// The fields, in the order in which they first came. Distance, duration and climb are not among them.
  public private(set) var fields: [Field] = []
  /// The fields of the first few records.
  public private(set) var firstRecords: [[RecordField]] = []
  /// From the earliest time to the latest.
  package private(set) var times: ClosedRange<Date>?
  /// What reading had to repair or to leave out. With `TransferOptions.salvages`, damage is among it.
  public internal(set) var losses: [Loss] = []
  /// The plugins' edits that suit these records, but for `drop` and `keep`, which suit all.
  public internal(set) var edits: [RecordEdit] = []

  package private(set) var kinds: Census = Census()
  package private(set) var contained: Census = Census()
  /// How many records have each value of the field `type`.
  package private(set) var types: [String: Int] = [:]
  /// The sums of the records' measures, and how many have each.
  package private(set) var measures: [String: (sum: Double, count: Int)] = [:]
  package private(set) var failedFixCount: Int = 0
  package private(set) var spikes: [Spikes.Spike] = []
  /// Whether any of the times is more than a day or what a clock shows.
  private(set) var hasInstants: Bool = false
  private(set) var recordTypes: Set<RecordType> = []
  private(set) var facets: Set<Facet> = []
  private var latitudes: ClosedRange<Double>?
  private var longitudes: ClosedRange<Double>?
  private var fieldPlaces: [String: Int] = [:]
  private var mergeables: [any MergeableRecord] = []

  /// The degrees between which the records' own positions lie.
  public var bounds: (latitudes: ClosedRange<Double>, longitudes: ClosedRange<Double>)? {
    guard let latitudes, let longitudes else { return nil }
    return (latitudes, longitudes)
  }

  /// How many records `unique` would merge into others, and the names of those that it would leave apart although they are
  /// probably the same. It is worked out on each access.
  public var duplicates: (count: Int, probable: [[String]]) { Resolver.duplicates(among: mergeables) }

  /// How many values were found beyond names and notes, which any text has.
  ///
  /// Among equals, the plainest kind of record is the likeliest: a link to a map is no contact.
  var richness: (values: Int, plainness: Int) {
    let values = fields.filter { !$0.name.hasPrefix("name") && $0.name != "summary" }.map(\.count).reduce(0, +)
    return (values, bounds != nil && recordTypes == [RecordType(Gist.self)] ? 1 : 0)
  }

  mutating func add(_ value: any Sendable) {
    let record = value as? any FacetedRecord
    kinds.add(record?.recordKind ?? ((value as? Gist)?.coordinate == nil ? .record : "place"))
    recordTypes.insert(RecordType(type(of: value)))
    for (noun, count) in (record as? any DetailedRecord)?.containedRecords ?? [:] { contained.add(noun, count: count) }
    if let mergeable = value as? any MergeableRecord { mergeables.append(mergeable) }
    var seen: Set<String> = []
    let given = record?.fields ?? []
    if firstRecords.count < Self.firstRecordCount { firstRecords.append(given) }
    let own = given.map(\.withRunsAtHand)
    for field in own {
      let isFirst = seen.insert(field.name).inserted
      if isFirst { count(field.name, like: field) }
      if let topic = field.topic, seen.insert(topic.name).inserted { count(topic.name, like: field) }
      if isFirst, field.name == "type", let text = field.value.text { types[text, default: 0] += 1 }
      include(field)
    }
    guard let found = record.map({ Measures(of: $0, with: own) }) else { return }
    for (name, number) in found.values { add(measure: name, (number, seen.contains(name) ? 0 : 1)) }
    failedFixCount += found.failedFixCount
    spikes += found.spikes
  }

  /// Takes in the survey of another item.
  mutating func add(_ other: Survey) {
    kinds.add(other.kinds)
    contained.add(other.contained)
    types.merge(other.types, uniquingKeysWith: +)
    for field in other.fields { add(field) }
    for (name, measure) in other.measures { add(measure: name, measure) }
    firstRecords += other.firstRecords.prefix(Self.firstRecordCount - firstRecords.count)
    times.include(other.times)
    hasInstants = hasInstants || other.hasInstants
    latitudes.include(other.latitudes)
    longitudes.include(other.longitudes)
    failedFixCount += other.failedFixCount
    spikes += other.spikes
    losses += other.losses
    recordTypes.formUnion(other.recordTypes)
    facets.formUnion(other.facets)
    mergeables += other.mergeables
  }

  private mutating func add(measure name: String, _ more: (sum: Double, count: Int)) {
    let known = measures[name] ?? (0, 0)
    measures[name] = (known.sum + more.sum, known.count + more.count)
  }

  private mutating func count(_ name: String, like field: RecordField) {
    if let place = fieldPlaces[name] {
      fields[place].count += 1
      return
    }
    let isOfRest = field.topic != nil && (field.facet.whole == nil || name != field.name)
    facets.insert(field.facet)
    add(Field(name: name, title: field.title, isOfRest: isOfRest, count: 1, role: field.role))
  }

  private mutating func add(_ field: Field) {
    if let place = fieldPlaces[field.name] {
      fields[place].count += field.count
    } else {
      fieldPlaces[field.name] = fields.count
      fields.append(field)
    }
  }

  private mutating func include(_ field: RecordField) {
    switch field.value {
    case .text(let text) where field.sort == .time:
      // A day or a floating time.
      if let time = Timestamp(text)?.date ?? CalendarDay(text)?.instants(in: .gmt).lowerBound { times.include(time) }
    case .time: include(field.value)
    case .position where field.isWhereItIs: include(field.value)
    case .series(let series) where field.sort == .position || field.sort == .time:
      for run in series.runs {
        for value in run { include(value) }
      }
    default: break
    }
  }

  private mutating func include(_ value: RecordField.Value) {
    switch value {
    case .time(let time):
      times.include(time)
      hasInstants = true
    case .position(let latitude, let longitude) where latitude != 0 || longitude != 0:
      latitudes.include(latitude)
      longitudes.include(longitude)
    default: break
    }
  }
}

extension Optional {
  fileprivate mutating func include<Bound>(_ value: Bound) where Wrapped == ClosedRange<Bound> {
    guard self?.contains(value) != true else { return }
    self = min(self?.lowerBound ?? value, value)...max(self?.upperBound ?? value, value)
  }

  fileprivate mutating func include<Bound>(_ other: Self) where Wrapped == ClosedRange<Bound> {
    guard let other else { return }
    include(other.lowerBound)
    include(other.upperBound)
  }
}
