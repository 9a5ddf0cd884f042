import FerryVCard
import FerryXMLKit

extension ContentType {
  /// vCard 4.0 as XML (RFC 6351). Its files end in `.xml`, so it goes by its content and its short name.
  public static let xCard: ContentType = ContentType(
    "org.example.xcard", conformingTo: [.xml, .contact], mimeTypes: ["application/vcard+xml"], shortName: "xcard",
    displayName: "xCard file")
}

/// Reads and writes xCard as `Contact`, and so to and from every format that has contacts.
public struct XCardPlugin: Plugin {
  /// `xcard`.
  public let name: String = "xcard"

  /// The vCard plugin, whose records these are.
  public var dependencies: [any Plugin] { [VCardPlugin()] }

  /// Makes the plugin.
  public init() {}

  /// Adds a detector, a reader and a writer.
  public func register(in registry: inout Registry) {
    registry.add(Detector(.xCard, root: Schema.format))
    registry.add(Reader(.xCard, keeps: .everything, stream: CardReader.read))
    registry.add(Writer(.xCard, keeps: .everything.risking(.contactVersion), stream: CardWriter.write))
  }
}
