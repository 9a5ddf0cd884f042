import FerryKit
@_exported import FerryPlaces
@_spi(Plugins) import FerryXMLKit

extension ContentType {
  /// Garmin's Training Center XML.
  public static let tcx: ContentType = ContentType(
    "com.garmin.tcx", conformingTo: [.xml], extensions: ["tcx"], mimeTypes: ["application/vnd.garmin.tcx+xml"],
    displayName: "TCX file")
}

extension Facet {
  /// What a TCX file has and a place does not, such as its device, workouts and further sums of laps.
  static let tcxDetails: Facet = Facet("tcx.details", title: "other TCX elements")
}

/// Reads and writes TCX: activities with their laps, and courses with their course points.
public struct TCXPlugin: Plugin {
  /// `tcx`.
  public let name: String = "tcx"

  /// The plugin of places.
  public var dependencies: [any Plugin] { [PlacesPlugin()] }

  /// Makes the plugin.
  public init() {}

  /// Adds the detector, the reader and the writer.
  public func register(in registry: inout Registry) {
    registry.add(common: .tcx, for: "training apps")
    let fidelity = Fidelity([
      .name, .summary, .coordinate, .gpxElevation, .gpxTime, .gpxSymbol, .gpxType, .gpxPoints, .placeLaps,
      .placeActivity, .tcxDetails,
    ])
    let written = fidelity.risking(.name, .gpxTime, .gpxSymbol, .gpxType, .gpxPoints)
      .dropping(.gpxPointTemperatures, .gpxPointOthers)
    registry.add(Detector(.tcx, root: TCX.format))
    registry.add(Reader(.tcx, keeps: fidelity, stream: DatabaseReader.read))
    registry.add(Writer(.tcx, keeps: written, stream: DatabaseWriter.write).forOutputOnly)
  }
}

/// What TCX's reader and writer share.
enum TCX {
  /// The parts of a file, in the order of the schema.
  enum Section: Int, CaseIterable {
    case folders, activities, workouts, courses, ending

    init(ofElement name: String) {
      switch name {
      case "Folders", "History": self = .folders
      case "Activities": self = .activities
      case "Workouts": self = .workouts
      case "Courses": self = .courses
      default: self = .ending
      }
    }

    /// The element around the section's records. Those of the others stand in the root.
    var container: StaticString? {
      switch self {
      case .activities: "Activities"
      case .courses: "Courses"
      case .folders, .workouts, .ending: nil
      }
    }
  }

  /// What a header or a place was in its file.
  enum Piece: Sendable {
    case root(attributes: [Markup.Attribute], namespace: String)
    case markup(Markup, in: Section)
    /// One of the places that an element holds. A multisport session has several.
    case leg(Int, of: Source)
  }

  /// An element that holds activities or a course.
  final class Source: Sendable {
    let markup: Markup
    let section: Section
    let legCount: Int

    init(_ markup: Markup, in section: Section, legCount: Int) {
      self.markup = markup
      self.section = section
      self.legCount = legCount
    }
  }

  static let namespace: String = "http://www.garmin.com/xmlschemas/TrainingCenterDatabase/v2"
  static let extensionNamespace: String = "http://www.garmin.com/xmlschemas/ActivityExtension/v2"
  /// The sports that TCX has a word for, with the `type` of a place.
  static let sports: KeyValuePairs<String, String> = ["Running": "running", "Biking": "cycling"]

  /// What may end a lap besides a button, with a lap's `trigger`.
  static let triggers: KeyValuePairs<String, String> = [
    "Distance": "distance", "Location": "position", "Time": "time", "HeartRate": "heart rate",
  ]
  /// The name of a device that has a number and no name, since it needs one.
  static let unknownDevice: String = "Unknown"
  /// A version has a major and a minor number, of which the second is its hundredths.
  static let minorVersions: Double = 100

  /// What people call what a place has no room for. The topics have the names by which reports have always listed them.
  static func topic(of subject: String, at path: String) -> RecordField.Topic {
    func topic(_ name: String, _ title: String, _ role: RecordField.Topic.Role = .fileDetail) -> RecordField.Topic {
      RecordField.Topic(name, .tcxDetails, title: title, role: role)
    }
    let steps = path.split(separator: "/")
    if subject == XMLClaims.remarkSubject { return topic(subject, "XML comments") }
    if steps.contains("Trackpoint") {
      let isReading = !subject.hasPrefix("@") && subject != "SensorState"
      return topic(subject, "'\(subject.excerpt)' of points", isReading ? .measurement : .fileDetail)
    }
    if steps.contains("Creator") { return topic("device", "the device") }
    if steps.contains("Lap") { return topic("lap", "further totals") }
    switch subject {
    case "Author": return topic("author", "the program that wrote the file")
    case "Folders", "Workouts": return topic(subject, subject.asciiLowercased, .content)
    case "Id": return topic(subject, "the activity's id")
    case "Training": return topic(subject, "the training plan", .content)
    case "CoursePoint", "Position": return topic("CoursePoint", "course points without a position", .content)
    default: return topic(subject, "'\(subject.excerpt)'", subject.hasPrefix("@") ? .fileDetail : .content)
    }
  }

  static let format: XMLFormat = XMLFormat(
    root: "TrainingCenterDatabase", textElements: ["Name", "Notes"], recordElements: ["Activity", "Course"],
    containers: [
      "Activities", "Activity", "Courses", "Course", "Lap", "Track", "MultiSportSession", "FirstSport", "NextSport",
    ],
    customaryPrefixes: ["ns3": extensionNamespace, "ae": extensionNamespace])
}
