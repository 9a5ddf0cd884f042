@_spi(Plugins) import FerryKit
@_exported import FerryPlaces
@_spi(Plugins) import FerryXMLKit
import FerryZipKit

extension ContentType {
  /// Google Earth's markup for places.
  public static let kml: ContentType = TypeTree.system.type(extension: "kml")

  /// A zip archive of KML with its pictures.
  public static let kmz: ContentType = TypeTree.system.type(extension: "kmz")
}

extension Facet {
  /// Styles, and how descriptions are formatted.
  static let kmlStyles: Facet = Facet("kml.styles", title: "styles")
  /// Overlays, tours, models and links to other files.
  static let kmlOverlays: Facet = Facet("kml.overlays", title: "overlays")
  /// Folders in which no place stands.
  static let kmlEmptyFolders: Facet = Facet("kml.empty-folders", title: "empty folders")
  /// All else that a KML file has and a place does not, such as views and what a document says of itself.
  static let kmlOther: Facet = Facet("kml.other", title: "other KML elements")
  /// The pictures and other files in a KMZ archive.
  static let kmzFiles: Facet = Facet("kml.files", title: "pictures and other files")
}

/// Reads and writes KML and KMZ. It never fetches what a file links to.
public struct KMLPlugin: Plugin {
  /// `kml`.
  public let name: String = "kml"

  /// The plugin of places.
  public var dependencies: [any Plugin] { [PlacesPlugin()] }

  /// Makes the plugin.
  public init() {}

  /// Adds the detectors, readers and writers.
  public func register(in registry: inout Registry) {
    registry.add(common: .kml, for: "Google Earth and Google My Maps")
    let kept = Place.mapFacets + KML.ownFacets + [.gpxMetadata]
    registry.add(Detector([.kml], detect: KML.detect))
    registry.add(Detector([.kmz], detect: KMZ.detect))
    registry.add(Reader(.kml, keeps: Fidelity(kept)) { try DocumentReader.read($0, $1, emit: $2) })
    registry.add(Reader(.kmz, keeps: Fidelity(kept + [.kmzFiles]), stream: KMZ.read))
    registry.add(
      Writer(.kml, keeps: Fidelity(kept).risking(.gpxPointElevations), stream: DocumentWriter.write).forOutputOnly)
    registry.add(
      Writer(.kmz, keeps: Fidelity(kept + [.kmzFiles]).risking(.gpxPointElevations), stream: KMZWriter.write)
        .forOutputOnly)
  }
}

/// What KML's reader and writer share.
enum KML {
  /// What a header or a place was in its file.
  enum Piece: Sendable {
    /// The root's start tag and namespace, and the name of its entry in an archive.
    case root(Markup.Element, namespace: String, entry: String?, hasSiblings: Bool)
    /// The start tag of a document or a folder.
    case start(Markup.Element)
    /// The name of the folder that has been started.
    case folderName(Markup, String)
    case end
    /// A placemark, with the names of the folders that it stood in, and the styles and schemas that it uses.
    case placemark(Markup, folder: [String], uses: SharedElements.Selection)
    case markup(Markup)
    /// Another file of an archive, with whether any of its KML names that.
    case file(name: String, Data, isLinked: Bool)
  }

  static let namespace: String = "http://www.opengis.net/kml/2.2"
  static let extensionNamespace: String = "http://www.google.com/kml/ext/2.2"
  static let extensionDeclaration: Markup.Attribute = Markup.Attribute(Markup.Name(declaring: "gx"), extensionNamespace)
  static let ownFacets: [Facet] = [.kmlStyles, .kmlOverlays, .kmlEmptyFolders, .kmlOther]
  /// The property by which a line says that it is a route.
  static let routeMark: Place.Property = Place.Property("shape", "route")
  /// The array that marks the points of a track whose times only repeat a neighbour's, since each needs one.
  static let untimedArray: String = "untimed"
  /// Where the part of a description starts that only shows the placemark's data.
  static let listingStart: String = "<div class=\"ferry-listing\">"

  /// The element of extended data that lists the names whose values are JSON, and no plain text.
  static let literalsElement: Markup.Name = Markup.Name(
    "literals", namespace: "urn:ferry:kml-extensions", prefix: "ferry")

  static let format: XMLFormat = format(root: "kml")

  /// The format for a file's root. Some programs leave out the `kml` around what they write.
  static func format(of sample: Detector.Sample) -> XMLFormat {
    guard let root = sample.firstElementName, bareRoots.contains(root) else { return format }
    return format(root: root)
  }

  @Sendable static func detect(_ sample: Detector.Sample) -> ContentType? {
    if format.rootAttributes(in: sample) != nil { return .kml }
    guard sample.firstElementName.map(bareRoots.contains) == true else { return nil }
    // Other formats have a Document too.
    let text = String(decoding: sample.text, as: UTF8.self)
    return text.containsBytes(of: "<Placemark") || text.containsBytes(of: "/kml/2.") ? .kml : nil
  }

  private static let bareRoots: Set<String> = ["Document", "Folder", "Placemark"]

  private static func format(root: String) -> XMLFormat {
    XMLFormat(
      root: root, textElements: ["name", "description", "address", "snippet", "Snippet", "displayName"],
      recordElements: ["Placemark"],
      containers: ["Document", "Folder", "Placemark", "MultiGeometry", "MultiTrack", "Track"],
      customaryPrefixes: [
        "gx": extensionNamespace, "atom": "http://www.w3.org/2005/Atom", "kml": namespace,
        "xal": "urn:oasis:names:tc:ciq:xsdschema:xAL:2.0",
      ])
  }

  /// What people call what a place has no room for. The topics have the names by which reports have always listed them.
  static func topic(of subject: String, at path: String) -> RecordField.Topic {
    typealias Topic = RecordField.Topic
    let steps = path.split(separator: "/").map(String.init)
    let holder = steps.first ?? ""
    switch subject {
    case "Style", "StyleMap", "styleUrl", "CascadingStyle":
      return Topic("styles", .kmlStyles, title: "styles")
    case "GroundOverlay", "ScreenOverlay", "PhotoOverlay":
      return Topic("overlays", .kmlOverlays, title: "overlays")
    case "NetworkLink":
      return Topic("network-links", .kmlOverlays, title: "links to other files")
    case "Tour", "Model":
      return Topic(subject, .kmlOverlays, title: "\(subject.asciiLowercased)s")
    case "name" where steps.contains("ExtendedData"), "customName":
      return Topic("ExtendedData.\(subject)", .kmlOther, title: "other names in the extended data")
    case "description" where holder == "Placemark":
      return Topic("description.html", .kmlStyles, title: "the formatting, links and pictures of descriptions")
    case "name", "description":
      let title = "the \(holder.asciiLowercased)'s \(subject)"
      return Topic("\(holder).\(subject)", .kmlOther, title: title, role: holder == "Document" ? .fileDetail : .content)
    case "LookAt", "Camera":
      return Topic("views", .kmlOther, title: "views", role: .fileDetail)
    case "coordinates", "coord":
      return Topic("position", .kmlOther, title: "impossible positions")
    case "height":
      return Topic(subject, .kmlOther, title: "heights above the ground", role: .measurement)
    case "snippet", "Snippet":
      return Topic("snippet", .kmlOther, title: "short descriptions")
    case "visibility", "extrude", "interpolate", "drawOrder", "balloonVisibility", "Region":
      return Topic(subject, .kmlOther, title: "how a viewer shows things", role: .fileDetail)
    case XMLClaims.remarkSubject:
      return Topic(subject, .kmlOther, title: "XML comments", role: .fileDetail)
    case _ where subject.hasPrefix(surplusMark):
      let array = subject.dropFirst(surplusMark.count)
      return Topic(subject, .kmlOther, title: "'\(array.excerpt)' values of no point", role: .measurement)
    case _ where subject.hasPrefix("@"):
      return Topic(
        subject, .kmlOther, title: subject == "@id" ? "ids" : "'\(subject.dropFirst().excerpt)'", role: .fileDetail)
    default:
      return Topic(
        subject, .kmlOther, title: "'\(subject.excerpt)'", role: steps.contains("Track") ? .measurement : .content)
    }
  }

  /// What stands before the name of an array that has more values than there are points.
  static let surplusMark: String = "surplus."
}

extension XMLClaims {
  /// Takes an element that only says how to show or to read what a place has anyway. Any other stays left over.
  mutating func discardIfFormality() throws {
    switch name {
    case "open", "tessellate": try discard(because: "it only says how a viewer starts to draw")
    case "Schema": try discard(because: "it only declares the names that the data has")
    default: break
    }
  }
}
