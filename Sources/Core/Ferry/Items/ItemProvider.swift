@_spi(Plugins) import FerryBasics

/// One thing, on offer in several representations. Apple's counterpart is `NSItemProvider`.
///
/// Nothing is loaded or encoded until a ``Resolver`` needs it. The order of the offers decides only between routes
/// of equal fidelity.
public struct ItemProvider: Sendable {
  /// Who may have a representation.
  public enum Visibility: Hashable, Sendable {
    /// Any process.
    case all
    /// Only this process.
    case ownProcess
  }

  /// A name for the item, without an extension. Files that are made of it get this name.
  public var suggestedName: String?

  var representations: [Representation] = []
  /// What its records go through, in order.
  var stages: [Stage] = []
  private var wasMadeOfOneValue: Bool = false
  /// Whether it is one value as such, which no stage may leave out.
  var isSingleValue: Bool { wasMadeOfOneValue && stages.isEmpty }
  /// The charset that was stated with its bytes, for text that declares none itself.
  var charset: Charset?
  /// The file that the item was made from, as messages call it.
  var path: String?
  package var label: String? { path ?? suggestedName }

  /// Makes an item that offers nothing yet.
  public init(suggestedName: String? = nil) { self.suggestedName = suggestedName }

  /// Makes an item of a value, which is handed over in this process without encoding.
  public init(_ value: some Sendable, suggestedName: String? = nil) {
    self.init([value], suggestedName: suggestedName ?? (value as? any FacetedRecord)?.recordName)
    wasMadeOfOneValue = true
  }

  /// Makes an item of several records.
  public init(_ values: [some Sendable], suggestedName: String? = nil) {
    self.init(suggestedName: suggestedName)
    offer(values)
  }

  /// Makes an item of bytes whose type is known. ``Resolver/item(data:fileName:type:options:)`` detects the type.
  public init(data: Data, type: ContentType, suggestedName: String? = nil) {
    self.init(suggestedName: suggestedName)
    offer(data, as: type)
  }

  /// Makes an item of a file whose type is known. ``Resolver/item(contentsOf:type:options:)`` detects the type.
  public init(contentsOf url: URL, type: ContentType) {
    self.init(suggestedName: FileName(url.path).stem)
    path = url.label
    offerFile(type) { url }
    representations[0].file = url
  }

  /// Makes an item of bytes that Ferry has at hand, which messages call by `label`.
  init(_ origin: ByteOrigin, as type: ContentType, label: String? = nil) {
    representations = [Representation(node: .bytes(type), content: .ready(.bytes(origin)))]
    path = label
  }

  init(_ spool: Spool, as type: ContentType, label: String? = nil) {
    self.init(ByteOrigin(size: spool.count, open: spool.makeSource), as: type, label: label)
  }

  /// A name for a file or a download of the item as `type`, which is safe in a path and inside a header's quotes.
  public func fileName(for type: ContentType) -> String {
    let stem = FileName.safeStem(suggestedName, fallback: "item")
    return type.preferredExtension.map { "\(stem).\(FileName.safeStem($0, fallback: "bin"))" } ?? stem
  }

  /// The value of a `Content-Disposition` header that offers the item for download as `type`.
  ///
  /// It is all ASCII. A name that is not also stands in `filename*`, as RFC 6266 asks.
  public func contentDisposition(for type: ContentType) -> String {
    let name = fileName(for: type)
    // Some browsers decode a percent sign in the plain name.
    let plain = String(String.UnicodeScalarView(name.unicodeScalars.map { $0.isASCII && $0 != "%" ? $0 : "_" }))
    let header = "attachment; filename=\"\(plain)\""
    guard plain != name else { return header }
    let escaped = name.utf8.map { byte in
      let isPlain = byte.isASCIILetter || byte.isASCIIDigit || byte.isOne(of: "-._~")
      return isPlain ? String(Unicode.Scalar(byte)) : "%" + String(byte, radix: 16, uppercase: true)
    }
    return "\(header); filename*=UTF-8''\(escaped.joined())"
  }

  /// The types that the item has without any conversion, in the order of the offers.
  public var types: [ContentType] { representations.flatMap(\.types).withoutRepeats }

  /// Whether one of ``types`` conforms to `type`. Apple's counterpart is `hasItemConformingToTypeIdentifier`.
  public func hasRepresentation(conformingTo type: ContentType) -> Bool {
    types.contains { $0.conforms(to: type) }
  }

  /// The item as another process may see it. Routes from it never touch an own-process representation.
  public var forOtherProcesses: ItemProvider {
    var copy = self
    copy.representations.removeAll { $0.visibility == .ownProcess }
    return copy
  }

  /// Offers a value.
  public mutating func offer(_ value: some Sendable, visibility: Visibility = .all) {
    offer([value], visibility: visibility)
  }

  /// Offers several records as one representation.
  public mutating func offer<Value: Sendable>(_ values: [Value], visibility: Visibility = .all) {
    add(.records(RecordType(Value.self)), visibility, .ready(.values(values)))
  }

  /// Offers bytes.
  public mutating func offer(_ data: Data, as type: ContentType, visibility: Visibility = .all) {
    add(.bytes(type), visibility, .ready(.bytes(ByteOrigin(data))))
  }

  /// Offers a value that is made when it is needed, again for each load.
  ///
  /// A loader that throws ``TransferError/Code/unavailable`` lets the resolver take the next best representation. Any
  /// other error fails the load.
  public mutating func offer<Value: Sendable>(
    _ type: Value.Type, visibility: Visibility = .all, load: @escaping @Sendable () async throws -> Value
  ) {
    add(.records(RecordType(type)), visibility, .lazy { _ in .values([try await load()]) })
  }

  /// Offers several records that are made when they are needed, under the same rules as a value.
  public mutating func offer<Value: Sendable>(
    _ type: [Value].Type, visibility: Visibility = .all, load: @escaping @Sendable () async throws -> [Value]
  ) {
    add(.records(RecordType(Value.self)), visibility, .lazy { _ in .values(try await load()) })
  }

  /// Offers bytes that are made when they are needed, under the same rules as a value.
  public mutating func offer(
    _ type: ContentType, visibility: Visibility = .all, load: @escaping @Sendable () async throws -> Data
  ) {
    offer(type, visibility: visibility, reportingProgress: { _ in try await load() })
  }

  /// Offers bytes that take long to make. The loader's argument takes its progress, from 0 to 1.
  public mutating func offer(
    _ type: ContentType, visibility: Visibility = .all,
    reportingProgress load: @escaping @Sendable (_ progress: @escaping @Sendable (Double) -> Void) async throws -> Data
  ) {
    add(.bytes(type), visibility, .lazy { .bytes(ByteOrigin(try await load($0))) })
  }

  /// Offers a file, which must last until the load ends. One that does not exist counts as unavailable.
  public mutating func offerFile(
    _ type: ContentType, visibility: Visibility = .all, load: @escaping @Sendable () async throws -> URL
  ) {
    add(
      .bytes(type), visibility,
      .lazy { _ in
        let url = try await load()
        do {
          return .bytes(try await Cancellation().offload { try ByteOrigin(file: url) })
        } catch var error as TransferError where !FileManager.default.fileExists(atPath: url.systemPath) {
          error.code = .unavailable
          throw error
        }
      })
  }

  /// The item with nothing but its first offer.
  package var firstOffer: ItemProvider {
    var copy = self
    copy.representations = Array(representations.prefix(1))
    return copy
  }

  /// Whether all of it is at hand. A lazy offer may be a stream that comes only once.
  package var canBeReadAgain: Bool {
    representations.allSatisfy { if case .ready = $0.content { true } else { false } }
  }

  /// An item for each of its offers.
  package var singleOffers: [ItemProvider] {
    representations.map { representation in
      var copy = self
      copy.representations = [representation]
      return copy
    }
  }

  /// The same item, planned for as if its values could not be seen.
  var hidingValues: ItemProvider {
    var copy = self
    for (index, representation) in representations.enumerated() {
      if let values = representation.values { copy.representations[index].content = .lazy { _ in .values(values) } }
    }
    return copy
  }

  private mutating func add(_ node: Node, _ visibility: Visibility, _ content: Representation.Content) {
    representations.append(Representation(node: node, visibility: visibility, content: content))
  }
}
