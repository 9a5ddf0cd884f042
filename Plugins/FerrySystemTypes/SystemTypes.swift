@_spi(Plugins) import FerryKit
import Synchronization

/// The MIME database as content types.
final class SystemTypes: TypeDatabase {
  /// A damaged database may make a type its own ancestor.
  private static let deepestAncestor: Int = 8
  private static let categories: [Substring: ContentType] = [
    "text": .plainText, "image": .image, "audio": .audio, "video": .movie,
  ]

  private let folders: [String]
  private let loaded: AtomicLazyReference<MIMEDatabase> = AtomicLazyReference()

  init(folders: [String]) { self.folders = folders }

  private var database: MIMEDatabase { loaded.load() ?? loaded.storeIfNil(MIMEDatabase(folders: folders)) }

  func type(of sample: Detector.Sample, fileName: String?, declared: TypeTree) -> ContentType? {
    let name = fileName?.split(separator: "/").last.map(String.init)
    return database.type(of: sample.bytes, named: name).map { contentType($0, declared) }
  }

  func type(extension tag: String, declared: TypeTree) -> ContentType? {
    database.globs.types(matching: "file." + tag).first.map { contentType($0, declared) }
  }

  func type(mimeType tag: String, declared: TypeTree) -> ContentType? {
    canonicalName(ofMIMEType: tag).map { contentType($0, declared) }
  }

  func canonicalName(ofMIMEType tag: String) -> String? { database.canonicalName(of: tag) }

  private func contentType(_ name: String, _ declared: TypeTree, depth: Int = 0) -> ContentType {
    let names = [name] + database.aliases(of: name)
    if let known = names.lazy.map(declared.type(mimeType:)).first(where: { !$0.isDynamic }) { return known }
    let description = database.description(of: name)
    let listed = depth < Self.deepestAncestor ? database.parents[name] ?? [] : []
    var parents = listed.map { contentType($0, declared, depth: depth + 1) }
    // The database's parents tell only the syntax, and leave out those that go without saying.
    if let category = Self.categories[name.prefix { $0 != "/" }],
      !parents.contains(where: { $0.conforms(to: .text) && category == .plainText })
    {
      parents.append(category)
    }
    let isCode = ["source code", "script", "header"].contains { description?.hasSuffix($0) == true }
    if isCode, parents.contains(where: { $0.conforms(to: .plainText) }),
      let code = declared.type(identifier: "public.source-code")
    {
      parents.append(code)
    }
    return ContentType(
      Self.identifier(for: name), conformingTo: parents.isEmpty ? [.data] : parents.withoutRepeats,
      extensions: database.globs.extensions(of: name), mimeTypes: names, displayName: description ?? "\(name) file")
  }

  private static func identifier(for name: String) -> String {
    let spelled = name.replacing("/", with: ".").replacing("+", with: "-plus-").utf8.map { byte in
      byte.isASCIILetter || byte.isASCIIDigit || byte == .period ? byte : .hyphen
    }
    return "org.freedesktop.mime." + String(decoding: spelled, as: UTF8.self)
  }
}
