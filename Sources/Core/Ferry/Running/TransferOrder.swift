/// What a caller asks for. It becomes a ``PreparedTransfer`` once it is planned and its representations are at hand.
struct TransferOrder: Sendable {
  let items: [ItemProvider]
  let splits: Bool
  let graphs: GraphCache
  let options: TransferOptions
  let cancellation: Cancellation
  let progress: ProgressMeter
  let planner: Planner
  let envelope: Envelope?
  private let sharesWriter: Bool

  init(
    _ items: [ItemProvider], to target: Node, splits: Bool = false, using graphs: GraphCache, options: TransferOptions,
    until cancellation: Cancellation = Cancellation()
  ) throws {
    try graphs.catalog.options.validate(options)
    self.items = items
    self.splits = splits
    self.graphs = graphs
    self.options = options
    self.cancellation = cancellation
    progress = ProgressMeter(calling: options.progress, until: cancellation)
    envelope = try options.envelope.map(graphs.catalog.envelope)
    sharesWriter = target.contentType != nil && (splits || items.count != 1 || !items[0].stages.isEmpty)
    var planner = graphs.planner(for: items, to: target, passesThrough: !options.rewrites && !sharesWriter)
    planner.splits = splits
    self.planner = planner
  }

  /// Plans, and loads the chosen representations. Where one is unavailable, it plans again without that.
  func prepared() async throws -> PreparedTransfer {
    var items = items
    var unavailable: [Loss.Example] = []
    var lastFailure: (any Error)?
    while true {
      let plan: TransferPlan
      do {
        plan = try planner.transferPlan(for: items, sharingWriter: sharesWriter)
      } catch {
        // That a representation was unavailable says more than that no other has a route.
        throw lastFailure ?? error
      }
      let (inputs, failure) = try await load(plan.plans, from: &items, noting: &unavailable)
      guard let failure else {
        return PreparedTransfer(order: self, plan: plan, inputs: inputs, unavailable: unavailable)
      }
      lastFailure = failure
    }
  }

  /// Plans for a caller that has no task, and so cannot wait for a loader.
  func preparedAtOnce() throws -> PreparedTransfer {
    let plan = try planner.transferPlan(for: items, sharingWriter: sharesWriter)
    let inputs = try zip(items, plan.plans).map { item, plan in
      let representation = item.representations[plan.index]
      if case .ready(let payload) = representation.content {
        return PreparedTransfer.Input(plan: plan, payload: payload, item: item)
      }
      guard let file = representation.file else {
        let error = TransferError(.unavailable, "\(plan.source) is loaded asynchronously", advice: "await the load")
        throw TransferError.locating(error, at: Location(file: item.label))
      }
      return PreparedTransfer.Input(
        plan: plan, payload: .bytes(try ByteOrigin(file: file, options: options)), item: item)
    }
    return PreparedTransfer(order: self, plan: plan, inputs: inputs, runsOnCallersThread: true)
  }

  /// Plans a trial, whose output nobody gets, unless it would have to load a representation or run a caller's stage.
  func trial() throws -> PreparedTransfer? {
    guard items.allSatisfy(\.stages.isEmpty) else { return nil }
    let plan = try planner.transferPlan(for: items, sharingWriter: sharesWriter)
    var inputs: [PreparedTransfer.Input] = []
    for (item, plan) in zip(items, plan.plans) {
      guard case .ready(let payload) = item.representations[plan.index].content else { return nil }
      inputs.append(PreparedTransfer.Input(plan: plan, payload: payload, item: item))
    }
    return PreparedTransfer(order: self, plan: plan, inputs: inputs, isTrial: true)
  }

  /// Makes an input of each plan. A representation that is unavailable leaves its item, and its error is returned.
  private func load(_ plans: [Plan], from items: inout [ItemProvider], noting unavailable: inout [Loss.Example])
    async throws -> (inputs: [PreparedTransfer.Input], failure: (any Error)?)
  {
    var inputs: [PreparedTransfer.Input] = []
    var failure: (any Error)?
    for (index, plan) in plans.enumerated() {
      let item = items[index]
      let location = Location(file: item.label)
      do {
        let payload = try await item.representations[plan.index].load { [progress] fraction in
          progress.noteLoaded((Double(index) + min(fraction, 1)) / Double(plans.count))
        }
        // If another item makes us plan again, this one is not loaded twice.
        items[index].representations[plan.index].content = .ready(payload)
        inputs.append(PreparedTransfer.Input(plan: plan, payload: payload, item: item))
      } catch let error as TransferError where error.code == .unavailable {
        items[index].representations.remove(at: plan.index)
        unavailable.append(Loss.Example(location: location, detail: "\(plan.source): \(error.message)"))
        failure = TransferError.locating(error, at: location)
      } catch {
        throw TransferError.locating(error, at: location)
      }
    }
    return (inputs, failure)
  }
}

extension Catalog {
  fileprivate func envelope(_ type: ContentType) throws -> Envelope {
    guard let envelope = envelopes[tree.canonical(type)] else {
      throw TransferError(.noRoute, "no plugin wraps data in \(type)")
    }
    return envelope
  }
}
