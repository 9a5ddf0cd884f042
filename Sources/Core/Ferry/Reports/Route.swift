/// A way from one of an item's representations to what was asked for, with what it may lose.
///
/// A route predicts. The ``TransferReport`` of a run says what the records really lost.
public struct Route: Hashable, Sendable, CustomStringConvertible {
  /// One handler on a route.
  public struct Step: Hashable, Sendable, CustomStringConvertible {
    /// The identifier of the content type, or the name of the Swift type, that goes in.
    public let input: String
    /// The same for what comes out.
    public let output: String
    /// The name of the plugin that the handler belongs to.
    public let plugin: String

    /// Both ends, such as `public.vcard -> Contact`.
    public var description: String { "\(input) -> \(output)" }
  }

  /// The type of the representation that is used, or `nil` if that is a value.
  public let source: ContentType?
  /// The type of the bytes that arrive, which may be a subtype of the one asked for, or `nil` if values arrive.
  public let target: ContentType?
  /// The steps. There are none if a value or bytes are handed over as they are.
  public let steps: [Step]
  /// The facets that may not arrive. It holds ``Facet/unknown`` if there may be more than Ferry can name.
  public let mayDrop: [Facet]
  /// The facets that may arrive inexactly, or inside another.
  public let mayApproximate: [Facet]
  /// The facets that may be made up.
  public let mayInvent: [Facet]
  /// Whether the content decides if anything arrives: a step declines some records, or has room for only one.
  public let mayFail: Bool
  /// The types on the way, such as `public.vcard -> Contact -> String`.
  public let description: String

  /// The facets that may be dropped or approximated.
  public var mayLose: [Facet] { (mayDrop + mayApproximate).sorted() }
}
