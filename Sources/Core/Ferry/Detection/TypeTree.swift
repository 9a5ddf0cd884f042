@_spi(Plugins) import FerryBasics

/// An index of content types by identifier, alias, tag and content.
public struct TypeTree: Sendable {
  /// Every type, in the order of their identifiers.
  package private(set) var types: [ContentType] = []

  var detectors: [Detector] = Detector.system
  var databases: [any TypeDatabase] = []
  /// What to do with a file of a type that no plugin reads.
  package internal(set) var advice: [ContentType: String] = [:]
  private var byIdentifier: [String: ContentType] = [:]
  private var byExtension: [String: ContentType] = [:]
  private var byMIMEType: [String: ContentType] = [:]
  private var byShortName: [String: ContentType] = [:]

  /// The common system types.
  public static let system: TypeTree = TypeTree(indexing: ContentType.system)

  private init(indexing types: [ContentType]) { index(types) }

  /// Makes a tree of `types`, their ancestors, and the types of `base` that they do not declare anew.
  ///
  /// A type that has only an identifier refers to the declaration of that name. Where types share a tag, the new
  /// ones win over those of `base`, and then the most general.
  ///
  /// - Throws: ``TransferError`` if an identifier is invalid, is declared in two ways, or conforms to itself.
  package init(_ types: [ContentType], extending base: TypeTree = .system) throws {
    var declared: [String: ContentType] = Dictionary(minimumCapacity: types.count)
    var altersBase = false
    for type in types.flatMap({ $0.lineage }) where base.isNews(type) {
      altersBase = altersBase || base.hasName(of: type)
      try Self.validate(type)
      let rival = declared[type.key]
      if let rival, !rival.isReference, !type.isReference, !rival.declaresTheSame(as: type) {
        throw TransferError(.invalidDeclaration, "\(type) is declared in two different ways")
      }
      if rival?.isReference ?? true { declared[type.key] = type }
    }
    let fresh = Set(declared.keys)
    if altersBase {
      for type in base.types where declared[type.key] == nil { declared[type.key] = type }
    }
    for type in Array(declared.values) {
      for alias in type.aliases.map(\.asciiLowercased) where declared[alias]?.isReference ?? true {
        declared[alias] = type
      }
    }
    var linked: [ContentType: ContentType] = [:]
    guard !altersBase else {
      detectors = base.detectors
      databases = base.databases
      index(
        try declared.values.map { try Self.link($0, declared, &linked, below: []) }.withoutRepeats, preferring: fresh)
      return
    }
    // Nothing of the base changes, so its index only grows.
    self = base
    let news = fresh.compactMap { declared[$0] }
    for parent in news.flatMap({ $0.parents }) {
      if let known = base.byIdentifier[parent.key] { linked[parent] = known }
    }
    let added = try news.map { try Self.link($0, declared, &linked, below: []) }
    index(added.withoutRepeats.filter { base.byIdentifier[$0.key] == nil }, preferring: fresh)
  }

  /// The type with this identifier or alias. A dynamic identifier gives back the type of its tag.
  public func type(identifier: String) -> ContentType? {
    let key = identifier.asciiLowercased
    if let type = byIdentifier[key] { return type }
    guard let dynamic = ContentType(dynamicIdentifier: key) else { return nil }
    return dynamic.extensions.first.map(type(extension:)) ?? dynamic.mimeTypes.first.map(type(mimeType:))
  }

  /// The type for a file name extension, or else a dynamic type with the identifier that Apple's systems give it.
  public func type(extension tag: String) -> ContentType {
    let type = declaredType(extension: tag)
    guard type.isDynamic, let key = type.extensions.first else { return type }
    return databases.lazy.compactMap { $0.type(extension: key, declared: declared) }.first ?? type
  }

  /// The same without asking a database.
  func declaredType(extension tag: String) -> ContentType {
    let key = String(tag.asciiLowercased.drop { $0 == "." })
    return byExtension[key] ?? ContentType(dynamicExtension: key)
  }

  /// The type for a MIME type, or else a dynamic type. Parameters count only where a type declares them.
  public func type(mimeType tag: String) -> ContentType {
    guard let stated = MediaType(tag) else { return ContentType(dynamicMIMEType: Self.key(ofMIMEType: tag)) }
    return declaredType(for: stated)
      ?? databases.lazy.compactMap { $0.type(mimeType: stated.essence, declared: declared) }.first
      ?? ContentType(dynamicMIMEType: Self.key(ofMIMEType: tag))
  }

  /// The type that declares a media type with all of its parameters, with one of them, or with none.
  func declaredType(for stated: MediaType) -> ContentType? {
    let parameters = stated.parameters.sorted { $0.key < $1.key }.map { ";\($0.key)=\($0.value)" }
    return ([parameters.joined()] + parameters + [""]).lazy.compactMap { byMIMEType[stated.essence + $0] }.first
  }

  /// The declared type that a person means by an identifier, short name, extension or MIME type.
  public func type(named name: String) -> ContentType? {
    if let type = type(identifier: name), !type.isDynamic { return type }
    if let type = byShortName[name.asciiLowercased] { return type }
    let type = name.contains("/") ? type(mimeType: name) : type(extension: name)
    return type.isDynamic ? nil : type
  }

  /// The types that name `type` as a parent.
  package func children(of type: ContentType) -> [ContentType] {
    let parent = canonical(type)
    return types.filter { $0.parents.contains(parent) }
  }

  /// The tree's own declaration of `type`, which may have been named by an alias, or else `type` itself.
  func canonical(_ type: ContentType) -> ContentType {
    self.type(identifier: type.identifier) ?? type.withParents(type.parents.map(canonical))
  }

  /// Whether `type` says something that this tree does not already hold.
  func isNews(_ type: ContentType) -> Bool {
    byIdentifier[type.key].map { !type.isReference && !$0.declaresTheSame(as: type) } ?? true
  }

  /// Whether this tree has the identifier or an alias of `type` already.
  private func hasName(of type: ContentType) -> Bool {
    byIdentifier[type.key] != nil || type.aliases.contains { byIdentifier[$0.asciiLowercased] != nil }
  }

  private mutating func index(_ all: [ContentType], preferring fresh: Set<String> = []) {
    let added = all.sorted { $0.key < $1.key }
    types = types.isEmpty ? added : (types + added).sorted { $0.key < $1.key }
    byIdentifier.reserveCapacity(types.count)
    byExtension.reserveCapacity(types.count)
    byMIMEType.reserveCapacity(types.count)
    // Fresh types are best, and then the most general. The best is indexed last, so that it keeps a shared tag.
    let ranks = added.map { (fresh.contains($0.key) ? 0 : 1, $0.ancestors.count) }
    for index in added.indices.sorted(by: { ranks[$0] < ranks[$1] }).reversed() {
      let type = added[index]
      for alias in type.aliases { byIdentifier[alias.asciiLowercased] = type }
      for tag in type.extensions { Self.claim(&byExtension[tag.asciiLowercased], for: type) }
      for tag in type.mimeTypes { Self.claim(&byMIMEType[Self.key(ofMIMEType: tag)], for: type) }
      if let name = type.shortName { byShortName[name.asciiLowercased] = type }
    }
    for type in all { byIdentifier[type.key] = type }
  }

  /// A subtype never takes a tag from its ancestor: not every `.json` file is a recipe.
  private static func claim(_ holder: inout ContentType?, for type: ContentType) {
    if !(holder.map(type.conforms(to:)) ?? false) { holder = type }
  }

  private static func key(ofMIMEType tag: String) -> String {
    guard tag.containsByte(where: { $0 == .space || $0 == .quote }) else { return tag.asciiLowercased }
    return String(decoding: tag.asciiLowercased.utf8.filter { $0 != .space && $0 != .quote }, as: UTF8.self)
  }

  private static func validate(_ type: ContentType) throws {
    for name in [type.identifier] + type.aliases {
      guard !name.isEmpty,
        name.utf8.allSatisfy({ $0.isASCIILetter || $0.isASCIIDigit || $0 == .hyphen || $0 == .period })
      else {
        throw TransferError(
          .invalidDeclaration, "'\(name.excerpt)' is not a type identifier",
          advice: "use ASCII letters, digits, '-' and '.'")
      }
    }
  }

  /// `type` with each parent replaced by the declaration of that name.
  private static func link(
    _ type: ContentType, _ declared: [String: ContentType], _ linked: inout [ContentType: ContentType],
    below: [ContentType]
  ) throws -> ContentType {
    let type = declared[type.key] ?? type
    if let done = linked[type] { return done }
    guard !below.contains(type) else {
      let circle = below.drop { $0 != type }.map(\.identifier).sorted().joined(separator: ", ")
      throw TransferError(.invalidDeclaration, "these types conform to themselves: \(circle)")
    }
    guard below.count < Limit.depth.defaultValue else { throw Limit.depth.error(at: below.count) }
    let result = type.withParents(try type.parents.map { try link($0, declared, &linked, below: below + [type]) })
    linked[type] = result
    return result
  }
}
