import FerryBasics

/// A kind of data, such as PNG or plain text. Apple's counterpart is `UTType`.
///
/// A type carries its own declaration, so conformance needs no global table. Two types are equal when their
/// identifiers are, without regard to ASCII case.
public struct ContentType: Sendable {
  private final class Declaration: Sendable {
    let identifier: String
    let key: String
    let hashOfKey: Int
    let parents: [ContentType]
    let extensions: [String]
    let mimeTypes: [String]
    let aliases: [String]
    let shortName: String?
    let displayName: String?
    let ancestors: [ContentType]

    init(
      _ identifier: String, _ parents: [ContentType], _ extensions: [String], _ mimeTypes: [String],
      _ aliases: [String], _ shortName: String?, _ displayName: String?
    ) {
      self.identifier = identifier
      self.key = identifier.asciiLowercased
      self.hashOfKey = key.hashValue
      self.parents = parents
      self.extensions = extensions
      self.mimeTypes = mimeTypes
      self.aliases = aliases
      self.shortName = shortName
      self.displayName = displayName
      let all = parents + parents.flatMap(\.ancestors)
      let mayRepeat = parents.count > 1 || all.dropFirst().contains(where: parents.contains)
      self.ancestors = mayRepeat ? all.withoutRepeats : all
    }
  }

  private let declaration: Declaration

  /// Declares a type.
  ///
  /// - Parameters:
  ///   - identifier: A reverse-DNS name of ASCII letters, digits, `-` and `.`. A ``TypeTree`` refuses any other.
  ///   - parents: The types that this one is a kind of.
  ///   - extensions: File name extensions without the dot, the preferred one first.
  ///   - mimeTypes: MIME types, the preferred one first.
  ///   - aliases: Identifiers that others use for the same type.
  ///   - shortName: A name to type on the command line, where no extension tells the type from its parent.
  ///   - displayName: What people call it, such as "PNG image".
  public init(
    _ identifier: String, conformingTo parents: [ContentType] = [], extensions: [String] = [],
    mimeTypes: [String] = [], aliases: [String] = [], shortName: String? = nil, displayName: String? = nil
  ) {
    declaration = Declaration(identifier, parents, extensions, mimeTypes, aliases, shortName, displayName)
  }

  /// The identifier as it was spelled.
  public var identifier: String { declaration.identifier }
  /// The types that this one is directly a kind of.
  public var parents: [ContentType] { declaration.parents }
  /// Every type that this one is a kind of, its parents first.
  package var ancestors: [ContentType] { declaration.ancestors }
  /// File name extensions without the dot, the preferred one first.
  public var extensions: [String] { declaration.extensions }
  /// MIME types, the preferred one first.
  public var mimeTypes: [String] { declaration.mimeTypes }
  /// Identifiers that others use for the same type.
  public var aliases: [String] { declaration.aliases }
  /// A name to type on the command line.
  public var shortName: String? { declaration.shortName }
  /// What people call the type, or else its identifier.
  public var displayName: String { declaration.displayName ?? identifier }

  /// The extension for a file of this type: its own first, or that of its nearest ancestor that has one.
  public var preferredExtension: String? {
    lineage.lazy.compactMap(\.extensions.first).first
  }

  /// The media type to send it as: its own first, that of its nearest ancestor that has one, or that of any bytes.
  public var preferredMIMEType: String {
    lineage.lazy.compactMap(\.mimeTypes.first).first ?? "application/octet-stream"
  }

  /// Whether this type is `other`, or a kind of it. An alias counts as the type that it stands for.
  public func conforms(to other: ContentType) -> Bool {
    isNamed(other) || ancestors.contains { $0.isNamed(other) } || other.isNamed(self)
  }

  var key: String { declaration.key }
  var declarationIdentity: ObjectIdentifier { ObjectIdentifier(declaration) }
  var lineage: [ContentType] { [self] + ancestors }
  /// The format that this is a version or a layout of, which the same plugin writes.
  var format: ContentType { lineage.first { !$0.extensions.isEmpty } ?? self }

  /// Whether nothing but the identifier was given, so that this refers to a type instead of declaring one.
  var isReference: Bool {
    parents.isEmpty && extensions.isEmpty && mimeTypes.isEmpty && aliases.isEmpty && shortName == nil
  }

  func declaresTheSame(as other: ContentType) -> Bool {
    parents == other.parents && extensions == other.extensions && mimeTypes == other.mimeTypes
      && aliases == other.aliases && shortName == other.shortName
  }

  func withParents(_ parents: [ContentType]) -> ContentType {
    ContentType(
      identifier, conformingTo: parents, extensions: extensions, mimeTypes: mimeTypes, aliases: aliases,
      shortName: shortName, displayName: declaration.displayName)
  }

  private func isNamed(_ other: ContentType) -> Bool {
    self == other || aliases.contains { $0.asciiLowercased == other.key }
  }
}

extension ContentType: Hashable, CustomStringConvertible {
  /// Whether the identifiers are equal, without regard to ASCII case.
  public static func == (left: ContentType, right: ContentType) -> Bool {
    left.declaration === right.declaration
      || (left.declaration.hashOfKey == right.declaration.hashOfKey && left.key == right.key)
  }

  /// Hashes the identifier, without regard to ASCII case.
  public func hash(into hasher: inout Hasher) { hasher.combine(declaration.hashOfKey) }

  /// The identifier.
  public var description: String { identifier }
}
