@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

/// Reads a file an activity or a course at a time.
struct DatabaseReader: ~Copyable {
  private var xml: XMLClaims
  private let rest: RecordRest
  private let context: HandlerContext
  private let keepsOriginals: Bool

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Place) throws -> Void) throws {
    let rest = RecordRest(glossary: TCX.topic)
    var reader = DatabaseReader(
      xml: try XMLClaims(source, as: TCX.format, rest: rest, context), rest: rest, context: context,
      keepsOriginals: context.mayArrive(.tcxDetails))
    reader.xml.keepsRemarks = true
    while try reader.xml.next() { try reader.readRoot(emit) }
    let remarks = reader.xml.takeRemarks()
    guard !remarks.isEmpty else { return }
    try emit(.header(TCX.Piece.markup(Markup(remarks), in: .ending), holding: rest.takeFields()))
  }

  private mutating func readRoot(_ emit: (Place) throws -> Void) throws {
    let root = TCX.Piece.root(attributes: xml.startTag.attributes, namespace: xml.rootNamespace)
    xml.startPaths()
    xml.enter()
    try emit(.header(root, holding: rest.takeFields()))
    while try xml.next() {
      let section = TCX.Section(ofElement: xml.name)
      guard section.container != nil else {
        try readRecords(in: section).forEach(emit)
        continue
      }
      xml.startPaths()
      xml.enter()
      // A section is written once for all files, so not even a rewrite has its attributes.
      rest.report(to: context)
      try emit(.header(TCX.Piece.markup(Markup(), in: section)))
      while try xml.next() { try readRecords(in: section).forEach(emit) }
    }
  }

  /// Reads an element as places or, if it holds no activity and no course, as a header.
  private mutating func readRecords(in section: TCX.Section) throws -> [Place] {
    context.location.line = xml.line
    if keepsOriginals { try xml.startRecording() }
    xml.startPaths()
    xml.keepsRemarks = false
    var legs: [(place: Place, rest: [RecordField])] = []
    try readLegs(isCourse: section == .courses, into: &legs)
    xml.keepsRemarks = true
    let markup = try xml.takeRecording()
    guard !legs.isEmpty else { return [.header(TCX.Piece.markup(markup, in: section), holding: rest.takeFields())] }
    legs[legs.count - 1].rest += rest.takeFields()
    let source = TCX.Source(markup, in: section, legCount: legs.count)
    return legs.enumerated().map { index, leg in
      var place = leg.place
      place.remember(keepsOriginals ? TCX.Piece.leg(index, of: source) : nil, holding: leg.rest)
      return place
    }
  }

  private mutating func readLegs(
    isCourse: Bool, within parent: String = "", into legs: inout [(place: Place, rest: [RecordField])]
  ) throws {
    switch xml.name {
    case _ where TCX.legElements.contains(xml.name):
      var session = Session(isCourse: isCourse || xml.name == "Course", context)
      try session.read(&xml)
      var place = session.place
      place.activity.isLaterLeg = parent == "NextSport"
      legs.append((place, rest.takeFields()))
    case _ where TCX.legContainers.contains(xml.name):
      let name = xml.name
      xml.enter()
      while try xml.next() { try readLegs(isCourse: isCourse, within: name, into: &legs) }
    case "Id" where parent == "MultiSportSession":
      try xml.discard(because: "it is the start of the first leg")
    default:
      try xml.leave()
    }
  }
}

extension TCX {
  /// The elements that are one place each. `Run` is that of the format's first version.
  static let legElements: Set<String> = ["Activity", "Course", "Run", "Transition"]
  /// The elements that only hold those.
  static let legContainers: Set<String> = [
    "MultiSportSession", "FirstSport", "NextSport", "History", "Running", "Biking", "Other", "MultiSport", "Folder",
    "CourseFolder",
  ]
}
