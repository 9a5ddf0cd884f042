/// One thing that a record can hold and a conversion can lose, such as its name or its phone numbers.
///
/// Facets are equal when their names are. Give your own a prefix: `recipe.ingredients`.
public struct Facet: Hashable, Comparable, Sendable, CustomStringConvertible {
  /// What few facets have, kept apart so that a set of facets stays small.
  /// Every record's facets are gathered in sets, so a facet is one reference, and its name is hashed only once.
  private final class Details: Sendable {
    let name: String
    let hashOfName: Int
    let title: String
    let weight: Int
    let whole: Facet?
    let unit: String?
    let counted: Noun?

    init(name: String, title: String, weight: Int, whole: Facet?, unit: String? = nil, counted: Noun? = nil) {
      self.name = name
      hashOfName = name.hashValue
      self.title = title
      self.weight = min(max(weight, 1), 1_000_000)
      self.whole = whole
      self.unit = unit
      self.counted = counted
    }
  }

  /// The name by which programs know the facet.
  public var name: String { details.name }
  /// How much the facet counts when routes are ranked, from 1 to 1,000,000.
  package var weight: Int { details.weight }
  private var details: Details

  /// Declares a facet, which reports call by its name.
  public init(_ name: String, weight: Int = 1) {
    self.init(name, title: name, weight: weight)
  }

  /// Declares a facet with a title that completes "dropped … from 3 records", such as "phone numbers".
  public init(_ name: String, title: String, weight: Int = 1) {
    details = Details(name: name, title: title, weight: weight, whole: nil)
  }

  /// Declares a facet of whole things that a report counts, as in "skipped 12 sheets".
  @_spi(Plugins) public init(_ name: String, counting things: Noun) {
    details = Details(name: name, title: things.plural, weight: 1, whole: nil, counted: things)
  }

  var countedThings: Noun? { details.counted }

  /// What people call the facet, or else its name.
  public var title: String { details.title }

  /// The facet that this one is a part of.
  @_spi(Plugins) public var whole: Facet? { details.whole }

  /// Declares a part of this facet, as the times are of a track's points. Its name is this one's, a dot and `name`.
  ///
  /// What a ``Fidelity`` says of a facet holds for the parts that it does not mention. A record shows its parts in its
  /// ``FacetedRecord/fields``, and not among its facets.
  public func part(_ name: String, title: String) -> Facet {
    var part = self
    part.details = Details(name: "\(self.name).\(name)", title: title, weight: 1, whole: self)
    return part
  }

  /// The same facet, whose numbers are in a unit such as "m". Differences are then given in that.
  public func measured(in unit: String) -> Facet {
    var copy = self
    copy.details = Details(name: name, title: title, weight: weight, whole: whole, unit: unit)
    return copy
  }

  var unit: String? { details.unit }

  /// The facet itself, or the one that it is a part of at any depth.
  var outermost: Facet { whole?.outermost ?? self }

  /// Whether this is `other`, or a part of it.
  package func isWithin(_ other: Facet) -> Bool { self == other || whole?.isWithin(other) == true }

  /// The name.
  public var description: String { name }

  /// Whether the names are equal.
  public static func == (left: Facet, right: Facet) -> Bool {
    left.details === right.details || (left.details.hashOfName == right.details.hashOfName && left.name == right.name)
  }
  /// Orders facets by name.
  public static func < (left: Facet, right: Facet) -> Bool { left.name < right.name }
  /// Hashes the name.
  public func hash(into hasher: inout Hasher) { hasher.combine(details.hashOfName) }

  /// What a record is called.
  public static let name: Facet = Facet("name", title: "names")
  /// Free text about it.
  public static let summary: Facet = Facet("summary", title: "descriptions")
  /// Its position on the earth.
  public static let coordinate: Facet = Facet("coordinate", title: "positions")
  /// A URL that belongs to it.
  public static let link: Facet = Facet("link", title: "links")
  /// Its picture.
  public static let image: Facet = Facet("image", title: "pictures")

  /// A whole record, in a report of what was skipped.
  public static let record: Facet = Facet("record")
  /// A stretch of a file that is cut off or garbled, in a report of what salvaging had to skip.
  public static let damage: Facet = Facet("damage", title: "damaged data")
  /// The character encoding, in a report of what was repaired.
  public static let encoding: Facet = Facet("encoding", title: "the encoding")
  /// One of an item's offers, in a report of what was unavailable.
  static let representation: Facet = Facet("representation")
  /// Whatever Ferry cannot see. When this is reported as dropped, something *may* have been.
  public static let unknown: Facet = Facet("unknown")
}

extension Loss.Example {
  /// Why a whole file was not read.
  package init(file: String, because reason: String) { self.init(location: Location(file: file), detail: reason) }
}

extension Facet {
  /// A file among the inputs that could hold records, and was passed over.
  package static let unreadFile: Facet = Facet(
    "file", counting: Noun("file that could hold records", plural: "files that could hold records"))
}
