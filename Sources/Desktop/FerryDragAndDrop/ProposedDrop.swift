import Ferry

/// What a target would do with a drag if it were dropped now. Apple's counterpart is `UIDropProposal`.
public struct ProposedDrop: Hashable, Sendable {
  /// What happens to the items.
  public enum Operation: Hashable, Sendable {
    /// Nothing; the target has no interest.
    case cancel
    /// Nothing; not here, or not now.
    case forbidden
    /// The target gets them, and the source keeps them.
    case copy
    /// The target gets them, and then the source lets them go.
    case move
  }

  /// Where they would go.
  public enum Intent: Hashable, Sendable {
    /// Nowhere in particular.
    case unspecified
    /// Into a gap, counted as it is before anything moves: 0 is before the first entry.
    case insertAt(Int)
    /// Into the container at this index.
    case insertInto(Int)
  }

  /// What would happen.
  public var operation: Operation
  /// Where.
  public var intent: Intent
  /// The facets that may be lost, so that an app can warn before the drop.
  public var mayLose: [Facet]

  /// Makes a proposal.
  public init(_ operation: Operation, intent: Intent = .unspecified, mayLose: [Facet] = []) {
    self.operation = operation
    self.intent = intent
    self.mayLose = mayLose
  }

  /// Whether a drop would be performed.
  public var isAccepted: Bool { operation == .copy || operation == .move }
}

/// Chooses the operation for a drag.
public struct DropPolicy: Sendable {
  private let choose: @MainActor (ItemDragSession) -> ProposedDrop.Operation

  /// Makes a policy from a closure.
  public init(_ choose: @escaping @MainActor (ItemDragSession) -> ProposedDrop.Operation) { self.choose = choose }

  /// Moves within an app where the source allows that, and otherwise copies.
  public static let standard: DropPolicy = DropPolicy { $0.allowsMove ? .move : .copy }

  /// The operation. A move that the source does not allow becomes ``ProposedDrop/Operation/cancel``, never a copy.
  @MainActor public func operation(for session: ItemDragSession) -> ProposedDrop.Operation {
    guard !session.items.isEmpty, !session.hasEnded else { return .cancel }
    let operation = choose(session)
    return operation == .move && !session.allowsMove ? .cancel : operation
  }
}
