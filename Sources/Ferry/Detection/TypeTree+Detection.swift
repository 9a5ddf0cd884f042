import FerryBasics

extension TypeTree {
  /// The type of `data`, found from its content. A file name may only narrow that answer.
  public func type(of data: Data, fileName: String? = nil) -> ContentType {
    type(of: Detector.Sample(data), name: fileName)
  }

  package func hasDetector(for type: ContentType) -> Bool {
    detectors.contains { $0.types.contains { $0.conforms(to: type) } }
  }

  /// Whether this is a plugin's type that no detector finds, nor any of its ancestors.
  private func isKnownOnlyByName(_ type: ContentType) -> Bool {
    !type.isDynamic && Self.system.type(identifier: type.identifier) == nil && !hasDetector(for: type)
      && !detectors.contains { $0.types.contains(where: type.ancestors.contains) }
  }

  func type(of sample: Detector.Sample, name: String?) -> ContentType {
    let named = name.flatMap { FileName($0).extension }.map(type(extension:))
    let answers = detectors.compactMap { try? $0.detect(sample) }.map(canonical)
    let specific = answers.filter { answer in !answers.contains { $0.ancestors.contains(answer) } }
    let fitting = specific.filter { answer in
      guard let named else { return false }
      return answer.conforms(to: named) || named.conforms(to: answer)
    }
    // The most specific wins, and then the first by name.
    let best = (fitting.isEmpty ? specific : fitting).min {
      ($1.ancestors.count, $0.key) < ($0.ancestors.count, $1.key)
    }
    // A general syntax does not contradict the name of a format that may be written in it.
    let isVague = best == nil || best == .xml || best == .json || best == .zip
    if let named, isVague, isKnownOnlyByName(named) { return named }
    if let best { return named.flatMap { $0.conforms(to: best) ? $0 : nil } ?? best }
    if sample.bytes.isEmpty, let named, !named.isDynamic { return named }
    guard sample.isText else { return named.flatMap { $0.conforms(to: .text) ? nil : $0 } ?? canonical(.data) }
    // Text that no detector knows may be a damaged file of the named type, whose reader can then say what is wrong.
    if let named, named.conforms(to: .text), named != .plainText { return named }
    return canonical(sample.textType)
  }
}

extension Detector.Sample {
  fileprivate var isText: Bool {
    let body = text.prefix(through: text.lastIndex { $0 != .null && $0 != .dosEndOfFile } ?? -1)
    let controls = body.count { $0 < .space && !(.tab ... .carriageReturn).contains($0) && $0 != .escape }
    let hasFewControls = controls <= 1 + body.count / 50
    return !body.contains(.null) && hasFewControls && (!body.isEmpty || text.isEmpty)
  }

  fileprivate var textType: ContentType {
    if let wide = Charset(sniffing: bytes) { return wide.name.hasPrefix("UTF-16") ? .utf16PlainText : .plainText }
    // A full sample may end up to three bytes into a character.
    let cut = bytes.count == Self.size ? 3 : 0
    return bytes.validUTF8Length(from: 0) >= bytes.count - cut ? .utf8PlainText : .plainText
  }
}
