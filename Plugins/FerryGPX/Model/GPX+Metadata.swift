import FerryXML

extension GPX {
  /// A link to more about a record. GPX 1.0 holds one, without a MIME type.
  public struct Link: Hashable, Sendable {
    /// The URL as the file has it.
    public var address: String
    /// The text to show for it.
    public var text: String?
    /// The MIME type of what it leads to.
    public var mimeType: String?
    var extras: Extras = Extras()

    /// Makes a link.
    public init(_ address: String, text: String? = nil, mimeType: String? = nil) {
      self.address = address
      self.text = text
      self.mimeType = mimeType
    }
  }

  /// A file's author.
  public struct Person: Hashable, Sendable {
    /// The name.
    public var name: String?
    /// The e-mail address.
    public var email: String?
    /// A link, for which GPX 1.0 has no place.
    public var link: Link?
    var extras: Extras = Extras()

    /// Makes a person.
    public init(name: String? = nil, email: String? = nil, link: Link? = nil) {
      self.name = name
      self.email = email
      self.link = link
    }
  }

  /// Who holds a file's copyright. GPX 1.0 has no place for it.
  public struct Copyright: Hashable, Sendable {
    /// The holder.
    public var author: String
    /// The year.
    public var year: String?
    /// The URL of the licence.
    public var license: String?
    var extras: Extras = Extras()

    /// Makes a copyright notice.
    public init(author: String, year: String? = nil, license: String? = nil) {
      self.author = author
      self.year = year
      self.license = license
    }
  }

  /// The rectangle that a file's points lie in.
  public struct Bounds: Hashable, Sendable {
    /// The southern edge.
    public var minimumLatitude: Number?
    /// The western edge.
    public var minimumLongitude: Number?
    /// The northern edge.
    public var maximumLatitude: Number?
    /// The eastern edge.
    public var maximumLongitude: Number?
    var extras: Extras = Extras()

    /// Makes bounds.
    public init(
      minimumLatitude: Number?, minimumLongitude: Number?, maximumLatitude: Number?, maximumLongitude: Number?
    ) {
      self.minimumLatitude = minimumLatitude
      self.minimumLongitude = minimumLongitude
      self.maximumLatitude = maximumLatitude
      self.maximumLongitude = maximumLongitude
    }

    /// What each of the ``edges`` is.
    static let kinds: [ValueKind] = [.latitude, .longitude, .latitude, .longitude]

    var edges: [Number?] { [minimumLatitude, minimumLongitude, maximumLatitude, maximumLongitude] }

    init(_ point: Point) {
      self.init(
        minimumLatitude: point.latitude, minimumLongitude: point.longitude, maximumLatitude: point.latitude,
        maximumLongitude: point.longitude)
    }

    mutating func include(_ other: Bounds) {
      func extend(_ edge: inout Number?, to candidate: Number?, if isBeyond: (Double, Double) -> Bool) {
        if let value = candidate?.value, edge?.value.map({ isBeyond(value, $0) }) ?? true { edge = candidate }
      }
      extend(&minimumLatitude, to: other.minimumLatitude, if: <)
      extend(&minimumLongitude, to: other.minimumLongitude, if: <)
      extend(&maximumLatitude, to: other.maximumLatitude, if: >)
      extend(&maximumLongitude, to: other.maximumLongitude, if: >)
    }
  }

  /// What a file says of itself.
  public struct Metadata: Hashable, Sendable {
    /// The file's title.
    public var name: String?
    /// What the file holds.
    public var description: String?
    /// Who made it.
    public var author: Person?
    /// Who holds its copyright.
    public var copyright: Copyright?
    /// Links to more about it.
    public var links: [Link] = []
    /// When it was made.
    public var time: Time?
    /// Words to find it by.
    public var keywords: String?
    /// The rectangle that its points lie in. It follows a filter or an edit, but no change that you make to a document.
    public var bounds: Bounds?
    /// Elements of other schemas.
    public var extensions: Markup = Markup()
    var extras: Extras = Extras()

    /// Makes metadata.
    public init(name: String? = nil, description: String? = nil, author: Person? = nil, time: Time? = nil) {
      self.name = name
      self.description = description
      self.author = author
      self.time = time
    }
  }
}
