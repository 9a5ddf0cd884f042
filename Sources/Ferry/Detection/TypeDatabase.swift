/// Types that are too many to declare, such as all those that a desktop knows. A plugin adds one to its ``Registry``.
///
/// It is asked only when the declared types have no exact answer. Each call gets those, so that it can answer with one
/// of them, or give its own types parents among them.
public protocol TypeDatabase: Sendable {
  /// The type of some content, if the database knows it.
  func type(of sample: Detector.Sample, fileName: String?, declared: TypeTree) -> ContentType?

  /// The type for a file name extension, if the database knows it.
  func type(extension tag: String, declared: TypeTree) -> ContentType?

  /// The type for a MIME type without parameters, if the database knows it.
  func type(mimeType tag: String, declared: TypeTree) -> ContentType?

  /// What the database calls a MIME type that has several names.
  func canonicalName(ofMIMEType tag: String) -> String?
}

extension TypeTree {
  /// The tree as a database sees it.
  var declared: TypeTree {
    var copy = self
    copy.databases = []
    return copy
  }

  /// The media type by which other programs on this machine know a type, without parameters.
  package func customaryMIMEType(of type: ContentType) -> String {
    let name = MediaType(type.preferredMIMEType)?.essence ?? type.preferredMIMEType
    let names = [name] + type.mimeTypes
    return names.lazy.flatMap { name in databases.compactMap { $0.canonicalName(ofMIMEType: name) } }.first ?? name
  }

  /// What the databases can add to the answer of the declared types.
  func refining(_ found: ContentType, of sample: Detector.Sample, name: String?) -> ContentType {
    guard !databases.isEmpty, !isExact(found, name: name),
      let answer = databases.lazy.compactMap({ $0.type(of: sample, fileName: name, declared: declared) }).first,
      !found.conforms(to: answer), !isReadByPlugin(answer)
    else { return found }
    if answer.conforms(to: found) || found == .data || found.isDynamic { return answer }
    // A declared type cannot be given another parent. It stands if all that was seen is that this is text.
    guard type(identifier: answer.identifier) == nil else {
      return found.isProse && answer.conforms(to: .text) ? answer : found
    }
    // Whatever could be done with the content before can still be done.
    return answer.withParents(answer.parents + [found])
  }

  /// Whether the type is no general syntax or container, of which a database may know many uses.
  private func isExact(_ type: ContentType, name: String?) -> Bool {
    if isReadByPlugin(type) || (name == nil && type.isProse) { return true }
    if let tag = name.flatMap({ FileName($0).extension }), case let named = declaredType(extension: tag),
      !named.mimeTypes.isEmpty, type.conforms(to: named), ![.gzip, .xml].contains(named)
    {
      return true
    }
    return [.png, .jpeg, .gif, .pdf].contains(type)
  }
}
