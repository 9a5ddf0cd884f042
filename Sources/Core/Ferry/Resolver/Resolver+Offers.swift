/// A type that items can be had as, or may be.
public struct TypeOffer: Hashable, Sendable {
  /// The type.
  public let type: ContentType
  /// Whether asking for it may yet fail, because that depends on content which was not looked at.
  public let mayFail: Bool
}

extension Resolver {
  /// The most bytes that are read to see whether an offer holds.
  private static let largestTrial: Int = 1 << 20

  /// Every type that the item can be had as, or may be, the most faithful first. See ``offers(for:)``.
  public func availableTypes(for item: ItemProvider) -> [ContentType] { availableTypes(for: [item]) }

  /// Every type that the items can be merged into, or may be, the most faithful for the first of them first.
  public func availableTypes(for items: [ItemProvider]) -> [ContentType] { offers(for: items).map(\.type) }

  /// The types that the items can be had as, merged and without leaving one out, the most faithful first.
  ///
  /// The content can decide: a text may hold no place, and a file more records than a type has room for. Values, and
  /// up to 1 MiB of bytes that are at hand, are looked at, and a type that would fail is left out. Nothing lazy is
  /// loaded and no outside program is run, so such an offer says that it may fail.
  public func offers(for items: [ItemProvider]) -> [TypeOffer] {
    let items = items.map(afterStages)
    guard let first = items.first else { return [] }
    return graphs.planner(for: [first], to: .bytes(.data)).availableTypes(for: first).compactMap {
      offer(of: $0, for: items, trialRecordLimit: .max)
    }
  }

  /// The handlers that would bring the items to `type`, or `nil` if they cannot all come.
  private func plannedHandlers(for items: [ItemProvider], as type: ContentType) -> [Handler]? {
    let isMerge = items.count > 1
    let planner = graphs.planner(for: items, to: .bytes(type), passesThrough: !isMerge)
    guard items.allSatisfy({ !planner.plans(for: $0).isEmpty }),
      let chosen = try? planner.plans(for: items, sharingWriter: isMerge)
    else { return nil }
    let edges = planner.graph.edges
    if isMerge, chosen.tail.first.map({ edges[$0].handler.writesOneRecord }) ?? true { return nil }
    return zip(items, chosen.plans).flatMap { item, plan in
      let handlers = plan.path.edges.map { edges[$0].handler }
      // Planning has rehearsed the steps that values take before they first become bytes.
      let isRehearsed = item.representations[plan.index].values != nil && !handlers.contains(where: \.isReader)
      return isRehearsed ? [] : handlers
    }
  }

  /// The offer of one type, or `nil` if that cannot be had. It may fail if `trialRecordLimit` records do not settle it.
  func offer(of type: ContentType, for items: [ItemProvider], trialRecordLimit: Int) -> TypeOffer? {
    guard let handlers = plannedHandlers(for: items, as: type) else { return nil }
    guard handlers.contains(where: \.dependsOnContent) else { return TypeOffer(type: type, mayFail: false) }
    guard var trial = try? TransferOrder(items, to: .bytes(type), using: graphs, options: TransferOptions()).trial(),
      trial.inputSize <= Self.largestTrial, !trial.handlers.contains(where: \.fidelity.isUnverified)
    else { return TypeOffer(type: type, mayFail: true) }
    trial.trialRecordLimit = trialRecordLimit
    do {
      _ = try trial.write { _ in ByteSink(push: { _ in }) }
    } catch let error as TransferError {
      let isImpossible = [.noRecords, .tooManyRecords, .noRoute].contains(error.code)
      return isImpossible ? nil : TypeOffer(type: type, mayFail: true)
    } catch {
      // The trial ends itself when the first record arrives.
    }
    return TypeOffer(type: type, mayFail: false)
  }
}
