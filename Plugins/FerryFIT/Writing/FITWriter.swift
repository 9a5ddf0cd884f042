import FerryKit
@_spi(Plugins) import FerryPlaces

/// Writes each activity and each course as a file of a chain.
///
/// Waypoints become the points of the first course. Where there is nothing else, they make a file of locations.
/// Any of a maker's own messages may hold a position, so a file in which one is hidden is written anew.
final class FITWriter: OriginalWriter {
  /// The files that have been written.
  private final class Chain {
    let sink: ByteSink
    /// How many of them start a recording.
    var count: Int = 0
    /// Whether any was written anew, and so was no part of a chain before.
    var hasNewFile: Bool = false

    /// Whether a course has yet to be written that comes before any further file.
    var awaitsCourse: () -> Bool = { false }
    private let waiting: Spool = Spool()

    init(_ sink: ByteSink) { self.sink = sink }

    func add(_ files: [FITSource.File]) throws {
      let later = awaitsCourse() ? ByteSink(push: waiting.write) : nil
      for file in files { try FileFrame.write(file.messages, versions: file.versions, to: later ?? sink) }
      try later?.close()
      count += 1
    }

    func releaseWaitingFiles() throws { try waiting.source().copy(to: sink) }

    func add(_ messages: MessageWriter) throws {
      try add([(FileFrame.usualVersions, messages.bytes)])
      hasNewFile = true
    }
  }

  let context: HandlerContext
  private let chain: Chain
  private let assembler: ActivityAssembler
  private var locationsHead: [UInt8]?
  /// The legs of a recording that have come so far.
  private var open: (source: FITSource, legs: [(index: Int, place: Place, location: Location)])?

  private init(_ sink: ByteSink, _ context: HandlerContext) {
    self.context = context
    chain = Chain(sink)
    assembler = ActivityAssembler(.fit, context) { [chain] activities in
      var messages = MessageWriter()
      if activities[0].isActivity { messages.writeActivity(activities) } else { messages.writeCourse(activities[0]) }
      context.noteWriting(messages.count, against: .linePoints)
      try chain.add(messages)
    }
    chain.awaitsCourse = { [unowned assembler] in assembler.holdsCourse }
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Place> {
    let writer = FITWriter(sink, context)
    return RecordSink(write: writer.write, finish: writer.finish)
  }

  func write(_ piece: FITPiece, of place: Place, editedFrom _: Place?) throws -> OriginalOutcome {
    switch piece {
    case .leg(let index, let source):
      if open?.source !== source || open?.legs.last.map({ $0.index >= index }) == true { try closeRecording() }
      open = (source, (open?.legs ?? []) + [(index, place, context.location)])
      if open?.legs.count == source.legCount { try closeRecording() }
    case .locationsHead(let messages):
      if locationsHead != nil {
        for field in place.fields { context.report(.dropped, field, "a file has one device") }
      }
      locationsHead = locationsHead ?? messages
    case .location:
      // It waits with the other waypoints, since a course may yet take it.
      try writeAnew(place)
    }
    // Its reader has no doubts that would have to wait with a leg.
    return .written
  }

  func writeAnew(_ place: Place) throws {
    guard !place.isHeader else { return }
    try closeRecording()
    try assembler.add(place)
  }

  private func closeRecording() throws {
    guard let (source, legs) = open.take() else { return }
    let current = context.location
    defer { context.location = current }
    context.location = legs[0].location
    guard let files = try files(of: source, with: legs.map { ($0.index, $0.place) }) else {
      for leg in legs {
        context.location = leg.location
        try assembler.add(leg.place)
      }
      return
    }
    try assembler.flush()
    try chain.add(files)
  }

  /// A recording's own files with any edits, unless its legs have to be written anew.
  private func files(of source: FITSource, with legs: [(index: Int, place: Place)]) throws -> [FITSource.File]? {
    guard legs.contains(where: { $0.place.original(FITPiece.self) == nil }) else {
      return legs.count == source.legCount ? source.files : nil
    }
    var patch = try RecordingPatch(source, editedTo: legs, context)
    return try patch?.patchedFiles()
  }

  private func finish() throws {
    try closeRecording()
    let waypoints = try assembler.finish()
    try chain.releaseWaitingFiles()
    guard chain.count > 0 else { return try writeLocations(waypoints) }
    for (place, location) in waypoints { context.skip(place, because: "an activity has no waypoints", at: location) }
    guard chain.count > 1, chain.hasNewFile || context.isMerging else { return }
    let advice =
      "it is a chain of \(chain.count) files, and most programs read only the first; --split writes a file for each"
    context.report(.approximated, .fitStructure, advice, at: Location())
  }

  private func writeLocations(_ waypoints: [ActivityAssembler.Located]) throws {
    var messages = MessageWriter()
    if let locationsHead { messages.append(locationsHead) } else { messages.writeFileID(.locations, created: nil) }
    for (index, waypoint) in waypoints.enumerated() {
      switch waypoint.place.provenance(FITPiece.self) {
      case .unchanged(.location(let bytes)): messages.append(bytes)
      case .edited(.location(let bytes), let old):
        messages.append(try patched(location: bytes, of: old, editedTo: waypoint))
      default: messages.writeLocation(assembler.fitted(waypoint: waypoint), index: index)
      }
    }
    try chain.add(messages)
  }

  private func patched(location bytes: [UInt8], of old: Place, editedTo waypoint: ActivityAssembler.Located) throws
    -> [UInt8]
  {
    let point = assembler.fitted(waypoint: (waypoint.place.withoutRest, waypoint.location))
    var relay = MessageRelay()
    for original in try RecordingPatch.messages(of: (FileFrame.usualVersions, bytes), context) {
      var message = OpenMessage(original)
      if point.name != old.name { message.set(Field.Location.name, text: point.name) }
      if point.summary != old.summary { message.set(Field.Location.summary, text: point.summary) }
      if point.time != old.time { message.set(.timestamp, time: point.time) }
      if point.shapes != old.shapes, case .point(let position, let elevation) = point.shapes.first {
        message.set(Field.Location.latitude, Field.Location.longitude, position: position)
        message.set(Field.Location.elevation, elevation)
      }
      relay.write(message)
    }
    return relay.bytes
  }
}
