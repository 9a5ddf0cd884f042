/// A transfer that is planned and whose representations are at hand, ready to run on a thread.
struct Job: Sendable {
  struct Input: Sendable {
    let plan: Plan
    let payload: Representation.Payload
    let label: String?
    let suggestedName: String?
  }

  let monitor: Monitor
  let splits: Bool
  private let planner: Planner
  let options: TransferOptions
  private let envelope: Envelope?
  private var inputs: [Input] = []
  /// The final writer, if there is one, and the transcoders after it.
  private var tail: [Int] = []
  private var unavailable: [Loss.Example] = []

  /// Plans, and loads the chosen representations. Where one is unavailable, it plans again without that.
  init(_ items: [ItemProvider], to target: Node, splits: Bool = false, resolver: Resolver, options: TransferOptions)
    async throws
  {
    (self.splits, self.options, monitor) = (splits, options, Monitor(progress: options.progress))
    let sharesWriter = target.contentType != nil && (splits || items.count != 1)
    planner = resolver.planner(for: items, to: target, passesThrough: !options.rewrites && !sharesWriter)
    envelope = try options.envelope.map { type in
      guard let envelope = resolver.catalog.envelopes[resolver.types.canonical(type)] else {
        throw TransferError(.noRoute, "no plugin wraps data in \(type)")
      }
      return envelope
    }
    var items = items
    var lastFailure: TransferError?
    while inputs.count < items.count || (items.isEmpty && sharesWriter && tail.isEmpty) {
      let plans: [Plan]
      do {
        (plans, tail) = try planner.plans(for: items, sharingWriter: sharesWriter)
      } catch {
        throw lastFailure ?? error
      }
      inputs = []
      for (index, plan) in plans.enumerated() {
        let item = items[index]
        do {
          let payload = try await load(item.representations[plan.index].content, share: (index, items.count))
          items[index].representations[plan.index].content = .ready(payload)
          inputs.append(Input(plan: plan, payload: payload, label: item.label, suggestedName: item.suggestedName))
        } catch let error as TransferError where error.code == .unavailable {
          items[index].representations.remove(at: plan.index)
          unavailable.append(
            Loss.Example(location: Location(file: item.label), detail: "\(plan.source): \(error.message)"))
          lastFailure = TransferError.locating(error, at: Location(file: item.label)) as? TransferError
        } catch {
          throw TransferError.locating(error, at: Location(file: item.label))
        }
      }
    }
  }

  /// The extensions of a file that holds the output.
  var extensions: [String] {
    let type = tail.last.map { planner.graph.edges[$0].handler.output } ?? inputs.first?.plan.source
    return [type?.contentType, envelope?.type].compactMap { $0?.preferredExtension }
  }

  /// Runs the transfer, calling `body` with each record that arrives.
  ///
  /// - Parameters:
  ///   - isFinal: Whether a record cannot be taken back, so that a loss that fails the transfer must do so at once.
  ///   - body: Takes the records.
  func deliver(isFinal: Bool = false, to body: @escaping (any Sendable) throws -> Void) throws -> TransferReport {
    let transfer = start()
    let end = Flow.End.records(planner.target) { record in
      if isFinal && options.failsOnLoss && !transfer.tally.isEmpty { throw TransferError(refusing: transfer.report) }
      try body(record)
    }
    let flow = Flow(graph: planner.graph, transfer: transfer, end: end)
    try flow.run(inputs)
    return transfer.report
  }

  /// Runs the transfer into the sink that `open` makes. When splitting, it is called with each record's name.
  func write(to open: @escaping (String?) throws -> ByteSink) throws -> TransferReport {
    let transfer = start()
    let handlers = tail.map { planner.graph.edges[$0].handler }
    let outlet = Outlet(
      tail: handlers, source: inputs.first?.plan.source, envelope: envelope, transfer: transfer, open: open)
    if handlers.first?.isWriter == true {
      let flow = Flow(graph: planner.graph, transfer: transfer, end: .bytes(tail: tail, outlet, splits: splits))
      try flow.run(inputs)
    } else if let input = inputs.first, case .bytes(let origin) = input.payload {
      try outlet.copy(origin, from: input.label)
    }
    return try approved(transfer.report)
  }

  /// The report of a transfer that has succeeded, unless its losses fail it.
  func approved(_ report: TransferReport) throws -> TransferReport {
    guard report.isLossless || !options.failsOnLoss else { throw TransferError(refusing: report) }
    monitor.complete()
    return report
  }

  private func start() -> Transfer {
    let transfer = Transfer(options, monitor: monitor, isMerging: inputs.count > 1 && !splits)
    transfer.types = planner.tree
    for example in unavailable { transfer.tally.add(.unavailable, Facet("representation")) { example } }
    monitor.expect(inputs.reduce(0) { if case .bytes(let origin) = $1.payload { $0 + origin.size } else { $0 } })
    return transfer
  }

  private func load(_ content: Representation.Content, share: (index: Int, count: Int)) async throws
    -> Representation.Payload
  {
    switch content {
    case .ready(let payload):
      return payload
    case .lazy(let load):
      return try await abandoningOnCancellation { [monitor] in
        try await load { monitor.loaded((Double(share.index) + min($0, 1)) / Double(share.count)) }
      }
    }
  }
}

extension TransferError {
  package init(refusing report: TransferReport) {
    self.init(.lossRefused, "refused to lose anything: \(report)")
    self.report = report
  }

  /// The error for a transfer in which no record arrived.
  package init(nothingIn report: TransferReport, became verb: String, from file: String? = nil) {
    let count = report.recordsRead
    let subject = count == 1 ? "the only record could not" : "none of the \(count) records could"
    self.init(
      .noRecords, count == 0 ? "the input holds no record that can be \(verb)" : "\(subject) be \(verb)",
      advice: report[.skipped, .record]?.examples.first?.description)
    location.file = advice == nil ? file : nil
    self.report = report
  }
}
