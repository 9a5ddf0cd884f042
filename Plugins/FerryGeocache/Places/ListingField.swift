@_spi(Plugins) import FerryGPX
@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// A member of a cache's listing as a place's property: what it is called, and how it is spelled and read.
struct ListingField: Sendable {
  typealias Listing = Geocache.Listing

  /// In the order of a table's columns.
  static let all: [ListingField] = [
    ListingField("cache_type", \.kind, spelled: \.rawValue, read: Geocache.Kind.init),
    ListingField("container", \.container, spelled: \.rawValue, read: Geocache.Container.init),
    ListingField(rating: "difficulty", \.difficulty),
    ListingField(rating: "terrain", \.terrain),
    ListingField(text: "owner", \.owner),
    ListingField(text: "placed_by", \.placedBy),
    ListingField(text: "hint", \.hint),
    ListingField(text: "personal_note", \.personalNote),
    ListingField(
      Place.postedPositionProperty, \.postedCoordinate, expecting: "position",
      spelled: \.description
    ) { try? Coordinate(parsing: $0) },
    ListingField(
      "status", \.status, expecting: "status (active, disabled or archived)", spelled: \.text,
      read: Status.init),
    ListingField(text: "country", \.country),
    ListingField(text: "state", \.state),
    ListingField(text: "long_description", \.description),
  ]

  let name: String
  var facet: Facet { Place.facetsOfListing[name] ?? .geocacheDetails }
  /// What a valid value is, to complete "'…' is no …".
  let expectation: String
  private(set) var isNumber: Bool = false
  let text: @Sendable (Listing) -> String?
  /// Puts a text's value into a listing, or returns `false` if it has none.
  let read: @Sendable (String, inout Listing) -> Bool

  private init<Value>(
    _ name: String, _ member: WritableKeyPath<Listing, Value?> & Sendable, expecting: String = "",
    spelled spelling: @escaping @Sendable (Value) -> String, read value: @escaping @Sendable (String) -> Value?
  ) {
    self.name = name
    expectation = expecting
    text = { $0[keyPath: member].map(spelling) }
    read = { text, listing in
      guard let value = value(text) else { return false }
      listing[keyPath: member] = value
      return true
    }
  }

  private init(text name: String, _ member: WritableKeyPath<Listing, String?> & Sendable) {
    self.init(name, member, spelled: { $0 }, read: { $0 })
  }

  private init(rating name: String, _ member: WritableKeyPath<Listing, Double?> & Sendable) {
    // A spreadsheet makes 1 May of 1.5, and then shows that as a date or as a large number.
    self.init(name, member, expecting: "rating from 1 to 5", spelled: \.shortDecimalText) { text in
      guard let rating = text.mendedDecimal?.decimalValue, (0...5).contains(rating) else { return nil }
      return (rating * 2).rounded() == rating * 2 ? rating : nil
    }
    isNumber = true
  }
}

/// Whether a cache can be found, in the words of a table.
private struct Status {
  var isArchived: Bool
  var isDisabled: Bool

  var text: String {
    var words: [String] = []
    if isArchived { words.append("archived") }
    if isDisabled { words.append("disabled") }
    return words.joined(separator: ", ")
  }
}

extension Status {
  @Sendable fileprivate init?(_ text: String) {
    let words = Set(text.asciiLowercased.split(separator: ",").map(\.trimmed))
    let isActive = words.count == 1 && words.isSubset(of: ["active", "available", "enabled"])
    guard isActive || words.isSubset(of: ["archived", "disabled"]) else { return nil }
    self.init(isArchived: words.contains("archived"), isDisabled: words.contains("disabled"))
  }
}

extension Geocache.Listing {
  fileprivate var status: Status? {
    get { isArchived || !isAvailable ? Status(isArchived: isArchived, isDisabled: !isAvailable) : nil }
    set {
      isArchived = newValue?.isArchived == true
      isAvailable = newValue?.isDisabled != true
    }
  }
}
