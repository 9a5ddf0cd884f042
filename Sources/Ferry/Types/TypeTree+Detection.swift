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
    let fitting = specific.filter { answer in named.map { answer.conforms(to: $0) || $0.conforms(to: answer) } ?? false
    }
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
    if Charset(sniffing: sample.bytes) != nil { return canonical(sample.textType(wide: true)) }
    return canonical(sample.textType(wide: false))
  }
}

extension Detector.Sample {
  fileprivate var isText: Bool {
    let body = text.prefix(through: text.lastIndex { $0 != 0 && $0 != 0x1A } ?? -1)
    let controls = body.count { $0 < 32 && !(9...13).contains($0) && $0 != 27 }
    return !body.contains(0) && controls <= 1 + body.count / 50 && (!body.isEmpty || text.isEmpty)
  }

  fileprivate func textType(wide: Bool) -> ContentType {
    if wide { return Charset(sniffing: bytes)?.name.hasPrefix("UTF-16") == true ? .utf16PlainText : .plainText }
    let cut = bytes.count == Self.size ? 3 : 0
    return bytes.validUTF8Length(from: 0) >= bytes.count - cut ? .utf8PlainText : .plainText
  }
}
