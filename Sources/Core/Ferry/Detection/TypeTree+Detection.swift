import FerryBasics

extension TypeTree {
  /// The type of `data`, found from its content. A file name may only narrow that answer.
  public func type(of data: Data, fileName: String? = nil) -> ContentType {
    type(of: Detector.Sample(data), name: fileName)
  }

  /// Whether a plugin knows this type by its content, as it does the formats that it reads.
  @_spi(Plugins) public func isReadByPlugin(_ type: ContentType) -> Bool {
    detectors.dropFirst(Detector.system.count).contains { $0.types.contains(where: type.conforms(to:)) }
  }

  /// Whether content that is detected as this type is text as people type it, in no syntax that anything here knows.
  package func isProse(_ type: ContentType) -> Bool { type.isProse && !isReadByPlugin(type) }

  package func hasDetector(for type: ContentType) -> Bool {
    detectors.contains { $0.types.contains { $0.conforms(to: type) } }
  }

  /// Whether this is a plugin's type that no detector finds, nor any of its ancestors.
  func isKnownOnlyByName(_ type: ContentType) -> Bool {
    !type.isDynamic && Self.system.type(identifier: type.identifier) == nil && !hasDetector(for: type)
      && !detectors.contains { $0.types.contains(where: type.ancestors.contains) }
  }

  func type(of sample: Detector.Sample, name: String?, mediaType: MediaType? = nil) -> ContentType {
    var sample = sample
    sample.types = declared
    var named = name.flatMap { FileName($0).extension }.map(declaredType(extension:))
    // Of a name and a media type, the one that says more is the hint.
    if let stated = mediaType.flatMap(declaredType(for:)), stated != .data, !stated.isProse {
      if named.map({ $0.isDynamic || stated.conforms(to: $0) }) ?? true { named = stated }
    }
    return refining(declaredType(of: sample, hint: named), of: sample, name: name)
  }

  /// The siblings of `type` that the content is too.
  func secondChoices(for sample: Detector.Sample, besides type: ContentType) -> [ContentType] {
    func isSibling(_ other: ContentType) -> Bool {
      !type.conforms(to: other) && other.parents.contains(where: type.ancestors.contains)
    }
    let asked = detectors.filter { $0.isSecondChoice && $0.types.contains(where: isSibling) }
    return asked.compactMap { try? $0.detect(sample) }.map(canonical)
  }

  /// A kind of table is known only by its words, which any text may have. So its detectors are asked last, if at all.
  private func answers(to sample: Detector.Sample) -> [ContentType] {
    func answers(of detectors: some Sequence<Detector>) -> [ContentType] {
      detectors.compactMap { try? $0.detect(sample) }.map(canonical)
    }
    func findsTables(_ detector: Detector) -> Bool {
      detector.types.allSatisfy { $0.conforms(to: .commaSeparatedText) }
    }

    let ofPlugins = detectors.dropFirst(Detector.system.count).filter { !$0.isSecondChoice }
    let bySyntax = answers(of: ofPlugins.filter { !findsTables($0) })
    return answers(of: Detector.system) + (bySyntax.isEmpty ? answers(of: ofPlugins.filter(findsTables)) : bySyntax)
  }

  private func declaredType(of sample: Detector.Sample, hint named: ContentType?) -> ContentType {
    var sample = sample
    sample.namedType = named
    let answers = answers(to: sample)
    let specific = answers.filter { answer in
      // Apple's declarations do not make a Word document a kind of zip archive, but it is the better answer.
      !answers.contains { $0.ancestors.contains(answer) || (answer == .zip && $0.conforms(to: .compositeContent)) }
    }
    let fitting = specific.filter { answer in
      guard let named else { return false }
      return answer.conforms(to: named) || named.conforms(to: answer)
    }
    // The name only chooses among the answers. If it fits none, the content still decides.
    let candidates = fitting.isEmpty ? specific : fitting
    // The most specific wins, and then the first by name.
    let best = candidates.min {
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
