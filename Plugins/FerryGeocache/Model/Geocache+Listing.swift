import FerryGPX
@_spi(Plugins) import FerryKit

extension Geocache {
  /// A word from a list that sites keep adding to, so any other is kept as it is.
  public struct Term<Vocabulary>: Hashable, Sendable, RawRepresentable, CustomStringConvertible {
    /// The word as Groundspeak spells it.
    public let rawValue: String

    /// Makes a term from its word.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// The word.
    public var description: String { rawValue }

    /// Whether the words are equal, without regard to ASCII case.
    public static func == (left: Self, right: Self) -> Bool {
      left.rawValue.asciiLowercased == right.rawValue.asciiLowercased
    }
    /// Hashes the word, without regard to ASCII case.
    public func hash(into hasher: inout Hasher) { hasher.combine(rawValue.asciiLowercased) }
  }

  /// The type of a cache.
  public typealias Kind = Term<Geocache>
  /// The size of a cache's container.
  public typealias Container = Term<Listing>

  /// What a listing site says of a cache.
  public struct Listing: Hashable, Sendable {
    /// The code, such as `GC2T9RW`.
    public var code: String?
    /// The name of the account that owns it.
    public var owner: String?
    /// The name under which it was hidden.
    public var placedBy: String?
    /// The type.
    public var kind: Kind?
    /// The size of the container.
    public var container: Container?
    /// How hard it is to find, from 1 to 5.
    public var difficulty: Double?
    /// How hard it is to reach, from 1 to 5.
    public var terrain: Double?
    /// When it was hidden.
    public var hidden: GPX.Time?
    /// Whether it can be found at present.
    public var isAvailable: Bool = true
    /// Whether it is gone for good.
    public var isArchived: Bool = false
    /// What its element had that no member has, such as the site's ids.
    var rest: Uncompared<[RecordField]?> = Uncompared(nil)
    /// The country.
    public var country: String?
    /// The state or the province.
    public var state: String?
    /// What to expect there.
    public var attributes: [Attribute] = []
    /// The long description. The short one is the cache's ``Geocache/summary``.
    public var description: String?
    /// Whether ``description`` is HTML.
    public var isDescriptionHTML: Bool = false
    /// The hint, in plain text.
    public var hint: String?
    /// What visitors wrote.
    public var logs: [Log] = []
    /// What is travelling in it.
    public var trackables: [Trackable] = []
    /// The user's own note.
    public var personalNote: String?
    /// The position that the site shows, if the cache's ``Geocache/coordinate`` is a solved one.
    public var postedCoordinate: Coordinate?

    /// Makes a listing.
    public init(
      code: String? = nil, kind: Kind? = nil, container: Container? = nil, difficulty: Double? = nil,
      terrain: Double? = nil
    ) {
      self.code = code
      self.kind = kind
      self.container = container
      self.difficulty = difficulty
      self.terrain = terrain
    }
  }

  /// Something that is, or is not, to be expected at a cache.
  public struct Attribute: Hashable, Sendable {
    /// The site's number for it.
    public var id: Int?
    /// What it says, such as "Dogs".
    public var label: String
    /// Whether it holds. `false` reverses it: no dogs.
    public var applies: Bool
    var original: Original<Self> = Original()

    /// Makes an attribute.
    public init(id: Int?, label: String, applies: Bool = true) {
      self.id = id
      self.label = label
      self.applies = applies
    }
  }

  /// What a visitor wrote.
  public struct Log: Hashable, Sendable {
    /// What happened, such as a find.
    public var kind: Term<Log>?
    /// When.
    public var date: GPX.Time?
    /// Who wrote it.
    public var finder: String?
    /// What they wrote.
    public var text: String?
    var original: Original<Self> = Original()

    /// Makes a log.
    public init(kind: Term<Log>? = nil, date: GPX.Time? = nil, finder: String? = nil, text: String? = nil) {
      self.kind = kind
      self.date = date
      self.finder = finder
      self.text = text
    }
  }

  /// An item that travels from cache to cache.
  public struct Trackable: Hashable, Sendable {
    /// Its public code.
    public var code: String?
    /// Its name.
    public var name: String?
    var original: Original<Self> = Original()

    /// Makes a trackable.
    public init(code: String? = nil, name: String? = nil) {
      self.code = code
      self.name = name
    }
  }
}

extension Geocache.Kind {
  /// A container at the posted position.
  public static let traditional: Self = Self(rawValue: "Traditional Cache")
  /// Several stages.
  public static let multi: Self = Self(rawValue: "Multi-cache")
  /// A puzzle, which Groundspeak calls an unknown cache.
  public static let mystery: Self = Self(rawValue: "Unknown Cache")
  /// A place without a container.
  public static let virtual: Self = Self(rawValue: "Virtual Cache")
  /// A lesson in geology.
  public static let earth: Self = Self(rawValue: "Earthcache")
  /// A gathering.
  public static let event: Self = Self(rawValue: "Event Cache")
}

extension Geocache.Container {
  /// Less than 100 ml.
  public static let micro: Self = Self(rawValue: "Micro")
  /// Up to a litre.
  public static let small: Self = Self(rawValue: "Small")
  /// Up to 20 litres.
  public static let regular: Self = Self(rawValue: "Regular")
  /// More than that.
  public static let large: Self = Self(rawValue: "Large")
  /// Something else; see the description.
  public static let other: Self = Self(rawValue: "Other")
}

extension Geocache.Term<Geocache.Log> {
  /// The cache was found.
  public static let found: Self = Self(rawValue: "Found it")
  /// It was not.
  public static let notFound: Self = Self(rawValue: "Didn't find it")
  /// A remark.
  public static let note: Self = Self(rawValue: "Write note")
}
