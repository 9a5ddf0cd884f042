@_spi(Plugins) import Ferry
import FerryBasics
@_spi(Plugins) import FerryGist

extension Place {
  private static let titleTopic: RecordField.Topic = .init(
    "file.name", .gpxMetadata, title: "the title", role: .fileDetail)

  /// Makes a header that holds the title of a file, under `Facet.gpxMetadata`. Each format has its own place for that.
  ///
  /// - Parameters:
  ///   - title: The title.
  ///   - piece: What the format's own writer needs, if anything.
  ///   - fields: What any other format loses with it.
  public static func header(titled title: String, _ piece: (any Sendable)? = nil, holding fields: [RecordField] = [])
    -> Place
  {
    var place = Place()
    let field = RecordField(titleTopic.name, about: titleTopic, .text(title))
    place.original = Original(piece, rest: [field] + fields, isOfHeader: true)
    return place
  }

  /// The title of its file, if this is the header that holds that.
  public var fileTitle: String? {
    guard isHeader, let field = original.rest.first, field.topic == Self.titleTopic,
      case .text(let title) = field.value
    else { return nil }
    return title
  }
}
