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

  /// The media type by which other programs on this machine know some content, without parameters.
  func customaryMIMEType(of sample: Detector.Sample, name: String?) -> String {
    let found = type(of: sample, name: name)
    let customary = name.flatMap { customaryType(of: sample, name: $0, found: found) }
    return customaryName(of: customary ?? found)
  }

  /// What the databases call a file with an extension, whose text only looks like XML, JSON or a table.
  ///
  /// The desktop leaves such a file to its name, and calls it plain text if that is unknown: `Pipfile.lock` is no JSON
  /// document to it. Its answer counts unless the content contradicts it.
  private func customaryType(of sample: Detector.Sample, name: String, found: ContentType) -> ContentType? {
    let syntaxes: [ContentType] = [.xml, .json, .commaSeparatedText, .tabSeparatedText]
    let syntax = declared.type(of: sample, name: nil)
    guard syntaxes.contains(syntax), FileName(name).extension != nil, !isKnownOnlyByName(found) else { return nil }
    let named = databases.lazy.compactMap { $0.type(of: sample, fileName: name, declared: declared) }.first
    let answer = named ?? databases.lazy.compactMap { $0.type(mimeType: "text/plain", declared: declared) }.first
    return answer.flatMap { $0.conforms(to: syntax) || $0.isProse ? $0 : nil }
  }

  private func customaryName(of type: ContentType) -> String {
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
