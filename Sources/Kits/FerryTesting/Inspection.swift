@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryGist

/// One check of one plugin.
struct Inspection {
  let resolver: Resolver
  private let own: [Handler]
  private var findings: [Finding] = []
  private var exercised: Set<Route.Step> = []
  /// The sample that is being tried, as findings call it.
  private var sample: String = ""

  init(resolver: Resolver, plugin: String) {
    self.resolver = resolver
    own = resolver.catalog.handlers.filter { $0.plugin == plugin }.sorted { $0.step.description < $1.step.description }
  }

  mutating func run(_ samples: [any Sendable]) -> [Finding] {
    for (number, value) in zip(1..., samples) {
      sample = "sample \(number)" + ((value as? any FacetedRecord)?.recordName.map { " ('\($0.excerpt)')" } ?? "")
      if let data = value as? Data {
        feed(data, as: resolver.types.type(of: data))
      } else {
        let takers = own.filter { $0.input == .records(RecordType(type(of: value))) }
        if let first = takers.first { checkFields(of: value, takenBy: first) }
        for handler in takers { send(value, through: handler) }
      }
    }
    for handler in own where handler.input == handler.output && handler.input.recordType != nil {
      let message = "a converter from a type to itself never runs, since no route meets a type twice"
      findings.append(Finding(promise: .declarations, subject: "\(handler.step)", message: message))
      exercised.insert(handler.step)
    }
    for handler in own where !exercised.contains(handler.step) {
      let advice =
        handler.input.recordType == nil
        ? "add the Data of a file that is detected as \(handler.input)" : "add a \(handler.input) that it accepts"
      findings.append(
        Finding(promise: .coverage, subject: "\(handler.step)", message: "no sample reaches it; \(advice)"))
    }
    return findings
  }

  mutating func note(_ promise: Finding.Promise, _ handlers: [Handler], _ message: String) {
    let subject = ([handlers[0].input] + handlers.map(\.output)).map(\.description).joined(separator: " -> ")
    guard !findings.contains(where: { $0.subject == subject && $0.message.hasSuffix(message) }) else { return }
    findings.append(Finding(promise: promise, subject: subject, message: "with \(sample), \(message)"))
  }

  /// Runs a handler on sound input, and again with a cancellation at the first and the last chance.
  private mutating func attempt(_ handler: Handler, _ input: Trial) -> Trial? {
    var chances = 0
    do {
      guard let result = try handler.trial(input, beforeTransfer: { chances += 1 }) else { return nil }
      exercised.insert(handler.step)
      for moment in Set([1, chances]) where chances > 0 {
        var count = 0
        let outcome = Result {
          try handler.trial(input) {
            count += 1
            if count >= moment { throw CancellationError() }
          }
        }
        if case .failure(is CancellationError) = outcome { continue }
        note(
          .cancellation, [handler],
          "it did not let a CancellationError through; rethrow what the source, the sink and emit throw")
      }
      return result
    } catch {
      exercised.insert(handler.step)
      note(.robustness, [handler], "it failed on sound input: \(error)")
      return nil
    }
  }

  private mutating func send(_ record: any Sendable, through handler: Handler) {
    guard let made = attempt(handler, Trial(records: [record])) else { return }
    let (result, type) = Self.asInput(made, from: handler)
    if handler.output.contentType != nil, let type {
      checkDetection(of: result.data, as: type, handler)
    } else if type == nil {
      compare(record, with: result, after: [handler])
    }
    if let type { feed(result.data, as: type) }
    // What is written as a general type, such as a zip archive, may be read as a more special one.
    let detected = type == nil ? nil : resolver.types.type(of: result.data)
    let inverse = inverse(of: handler, writing: type) ?? detected.flatMap { self.inverse(of: handler, writing: $0) }
    checkSeveral(of: record, through: handler, readBackBy: type == nil ? nil : inverse)
    let back = inverse.flatMap { try? $0.trial(result) }
    if type == nil { checkClaimOfEverything(by: handler, on: record, made: result, back: back) }
    if handler.output.contentType != nil, inverse == nil { checkUnread(made, of: record, by: handler) }
    guard let inverse, let back else { return }
    compare(record, with: back, after: [handler, inverse])
    if type == nil { sendThroughFiles(record, made: result, by: handler, inverse: inverse) }
  }

  /// The handler that undoes another. Of several readers, it is that of the nearest type.
  private func inverse(of handler: Handler, writing type: ContentType?) -> Handler? {
    let inputs = type.map { ([$0] + $0.ancestors).map(Node.bytes) } ?? [handler.output]
    let candidates = resolver.catalog.handlers.filter { $0.output == handler.input }
    return inputs.lazy.compactMap { input in candidates.first { $0.input == input } }.first
  }

  /// Takes a converted record through the plugin's files and back, since its own type may not show its values.
  private mutating func sendThroughFiles(_ record: any Sendable, made: Trial, by converter: Handler, inverse: Handler) {
    let earlierCount = findings.count { $0.subject.hasPrefix("\(converter.step)") && $0.promise == .fidelity }
    for writer in own where writer.input == converter.output && earlierCount == 0 {
      guard let type = writer.output.contentType, let reader = self.inverse(of: writer, writing: type),
        let file = try? writer.trial(made), let read = try? reader.trial(file), let back = try? inverse.trial(read)
      else { continue }
      compare(record, with: back, after: [converter, writer, reader, inverse])
    }
  }

  /// A handler's output as the next would get it. Strings go on as text.
  private static func asInput(_ output: Trial, from handler: Handler) -> (Trial, ContentType?) {
    guard handler.output == .records(RecordType(String.self)), let texts = output.records as? [String] else {
      return (output, handler.output.contentType)
    }
    return (Trial(data: Data(texts.joined(separator: "\n\n").utf8), reported: output.reported), .utf8PlainText)
  }

  /// Three records must give three times what one does, unless some are reported as skipped.
  private mutating func checkSeveral(of record: any Sendable, through handler: Handler, readBackBy reader: Handler?) {
    guard handler.takesManyRecords, reader != nil || handler.output.recordType != nil else { return }
    let counts = [1, 3].map { count -> Int? in
      let made = try? handler.trial(Trial(records: Array(repeating: record, count: count)))
      let result =
        reader.map { reader in made.flatMap { try? reader.trial(Self.asInput($0, from: handler).0) } } ?? made
      return result?.reported.contains(.record) == true ? nil : result?.records.count ?? 0
    }
    guard let one = counts[0], let three = counts[1], three != 3 * one else { return }
    note(
      .fidelity, [handler] + [reader].compactMap(\.self),
      "three of it give \(three.counting("record")), not \(3 * one), and none is reported as skipped")
  }

  private mutating func checkDetection(of data: Data, as type: ContentType, _ writer: Handler) {
    let isKnownByContent = resolver.types.hasDetector(for: type)
    guard isKnownByContent || type.preferredExtension != nil else { return }
    let detected = resolver.types.type(
      of: data, fileName: isKnownByContent ? nil : type.preferredExtension.map { "sample.\($0)" })
    // A general type, such as TSV, may be detected as a layout that the plugin reads back.
    let isOwnLayout = !isKnownByContent && own.contains { $0.input == .bytes(detected) && $0.output == writer.input }
    if !detected.conforms(to: type) && !isOwnLayout {
      note(.detection, [writer], "what it writes is detected as \(detected)")
    }
  }

  /// Gives bytes to each of the plugin's handlers that takes them: whole, a byte at a time, and cut short.
  private mutating func feed(_ data: Data, as type: ContentType) {
    for handler in own where handler.input.contentType.map(type.conforms) == true {
      guard let whole = attempt(handler, Trial(data: data)) else { continue }
      let slow = try? handler.trial(Trial(data: data), chunkSize: 1)
      if slow?.data != whole.data
        || slow?.records.elementsEqual(whole.records, by: { Self.areEqual($0, $1) ?? true }) != true
      {
        note(.robustness, [handler], "it gives another result when its input comes a byte at a time")
      }
      for size in stride(from: 0, to: data.count, by: data.count / 400 + 1) {
        _ = try? handler.trial(Trial(data: data.prefix(size)))
      }
    }
  }

  /// `nil` for a type that cannot say.
  static func areEqual(_ left: any Sendable, _ right: any Sendable) -> Bool? {
    func compare<Value: Equatable>(_ left: Value) -> Bool { left == right as? Value }
    return (left as? any Equatable).map { compare($0) }
  }
}
