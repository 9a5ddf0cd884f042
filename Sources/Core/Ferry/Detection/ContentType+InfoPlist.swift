import FerryBasics

extension ContentType {
  /// The types that an app's Info.plist exports or imports, to hand to a ``Resolver`` or a ``TypeTree``.
  ///
  /// An exported declaration beats an imported one, and so does a type that `known` holds.
  ///
  /// - Throws: ``TransferError`` if the data is no such property list, or a type conforms to itself.
  public static func declared(inInfoPlist data: Data, known: TypeTree = .system) throws -> [ContentType] {
    let list: InfoPlist
    do {
      list = try PropertyListDecoder().decode(InfoPlist.self, from: data)
    } catch let error as DecodingError {
      throw TransferError(error, reading: "Info.plist")
    }
    let imported = (list.imported ?? []).filter { known.type(identifier: $0.identifier) == nil }
    let declarations = ((list.exported ?? []) + imported).map { entry in
      ContentType(
        entry.identifier, conformingTo: (entry.parents?.values ?? []).map { ContentType($0) },
        extensions: entry.tags?.extensions?.values ?? [], mimeTypes: entry.tags?.mimeTypes?.values ?? [],
        displayName: entry.description)
    }.withoutRepeats
    let tree = try TypeTree(declarations, extending: known)
    return declarations.map(tree.canonical)
  }
}

private struct InfoPlist: Decodable {
  struct Entry: Decodable {
    let identifier: String
    let parents: Strings?
    let description: String?
    let tags: Tags?

    enum CodingKeys: String, CodingKey {
      case identifier = "UTTypeIdentifier"
      case parents = "UTTypeConformsTo"
      case description = "UTTypeDescription"
      case tags = "UTTypeTagSpecification"
    }
  }

  struct Tags: Decodable {
    let extensions: Strings?
    let mimeTypes: Strings?

    enum CodingKeys: String, CodingKey {
      case extensions = "public.filename-extension"
      case mimeTypes = "public.mime-type"
    }
  }

  /// A list, of which a lone string is the short form.
  struct Strings: Decodable {
    let values: [String]

    init(from decoder: any Decoder) throws {
      values = try (try? String(from: decoder)).map { [$0] } ?? [String](from: decoder)
    }
  }

  let exported: [Entry]?
  let imported: [Entry]?

  enum CodingKeys: String, CodingKey {
    case exported = "UTExportedTypeDeclarations"
    case imported = "UTImportedTypeDeclarations"
  }
}
