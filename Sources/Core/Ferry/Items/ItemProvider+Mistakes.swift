// Any `Sendable` value can be offered, so these compile. The warnings say why no route leads on from them.
extension ItemProvider {
  /// Makes an item of the optional itself, not of what it holds.
  @available(*, deprecated, message: "no handler takes an optional; unwrap it first")
  public init<Wrapped: Sendable>(_ value: Wrapped?, suggestedName: String? = nil) {
    self.init([value], suggestedName: suggestedName)
  }

  /// Makes an item of a `Data` value, not of the bytes in it.
  @available(*, deprecated, message: "bytes need a type; use ItemProvider(data:type:), or resolver.item(data:)")
  public init(_ value: Data, suggestedName: String? = nil) { self.init([value], suggestedName: suggestedName) }

  /// Makes an item of a result with its report, not of its value.
  @available(*, deprecated, message: "this is a result with its report; pass its value")
  public init<Value: Sendable>(_ value: Loaded<Value>, suggestedName: String? = nil) {
    self.init([value], suggestedName: suggestedName)
  }

  /// Offers the optional itself, not what it holds.
  @available(*, deprecated, message: "no handler takes an optional; unwrap it first")
  public mutating func offer<Wrapped: Sendable>(_ value: Wrapped?, visibility: Visibility = .all) {
    offer([value], visibility: visibility)
  }

  /// Offers a `Data` value, not the bytes in it.
  @available(*, deprecated, message: "bytes need a type; use offer(_:as:)")
  public mutating func offer(_ value: Data, visibility: Visibility = .all) { offer([value], visibility: visibility) }

  /// Offers a result with its report, not its value.
  @available(*, deprecated, message: "this is a result with its report; pass its value")
  public mutating func offer<Value: Sendable>(_ value: Loaded<Value>, visibility: Visibility = .all) {
    offer([value], visibility: visibility)
  }

  /// What to do about such an offer where the compiler could not warn, as in generic code.
  var adviceOnMistakenOffer: String? {
    let types = representations.compactMap { $0.node.recordType?.type as? any MistakenOffer.Type }
    return types.first?.advice
  }
}

private protocol MistakenOffer {
  static var advice: String { get }
}

extension Optional: MistakenOffer {
  fileprivate static var advice: String { "the item holds an optional, so unwrap that first" }
}

extension Data: MistakenOffer {
  fileprivate static var advice: String {
    "bytes need a type, so use ItemProvider(data:type:), or resolver.item(data:) to detect it"
  }
}

extension Loaded: MistakenOffer {
  fileprivate static var advice: String { "the item holds a result with its report, so make it of that result's value" }
}
