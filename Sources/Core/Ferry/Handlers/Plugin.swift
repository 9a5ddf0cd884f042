/// A named set of types and handlers to build a ``Resolver`` from.
///
/// Handlers are synchronous. Each call runs on one thread, off the cooperative pool, but many transfers may use a
/// handler at once. It throws for input that it cannot read, and never traps.
public protocol Plugin: Sendable {
  /// A short name, unique among a resolver's plugins.
  var name: String { get }

  /// Plugins that this one builds on, which a resolver adds if it has none of that name. The default is none.
  var dependencies: [any Plugin] { get }

  /// Adds the plugin's types and handlers. The order of the calls has no effect on routes.
  func register(in registry: inout Registry)
}

extension Plugin {
  /// No dependencies.
  public var dependencies: [any Plugin] { [] }
}
