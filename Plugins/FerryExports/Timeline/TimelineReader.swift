@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryZipKit

/// Reads a Timeline an entry at a time. Visits go on at once as waypoints, and the tracks of the days follow them.
struct TimelineReader {
  /// What is left over is reported after so many entries, so that it does not pile up.
  private static let entriesPerReport: Int = 2048
  private static let titles: [String: String] = [
    "accuracy": "accuracies", "accuracyMeters": "accuracies", "accuracyMm": "accuracies",
    "verticalAccuracy": "accuracies", "heading": "headings",
    "wifiScan": "Wi-Fi scans", "activeWifiScan": "Wi-Fi scans", "timelineMemory": "memories of trips",
    "otherCandidateLocations": "Google's other guesses", "activities": "Google's other guesses",
    "activity": "Google's guesses at the kind of movement",
    "activityRecord": "Google's guesses at the kind of movement",
    "simplifiedRawPath": "the positions during visits", "waypointPath": "Google's guesses at the way",
    "startTime": "the times of entries without a place", "endTime": "the times of entries without a place",
    "centerLatE7": "the middles of visits", "centerLngE7": "the middles of visits",
    "travelMode": "Google's guesses at the kind of movement", "parkingEvent": "where a car was parked",
    "parking": "where a car was parked", "transitPath": "the stops of public transport",
    "roadSegment": "Google's guesses at the way",
    "distance": "Google's distances", "distanceMeters": "Google's distances",
  ]

  private let context: HandlerContext
  private let rest: RecordRest = RecordRest(glossary: topic)
  private let days: DayBook
  private var entryCount: Int = 0

  @Sendable static func detect(_ sample: Detector.Sample) -> ContentType? {
    guard let first = sample.text.first(where: { !$0.isBlank }), first == .leftBrace || first == .leftBracket else {
      return nil
    }
    let text = String(decoding: sample.text.filter { !$0.isBlank }, as: UTF8.self)
    func has(_ key: String) -> Bool { text.containsBytes(of: "\"\(key)\":") }
    guard first == .leftBrace else {
      let listsSegments = has("startTime") && ["topCandidate", "timelinePath", "timelineMemory"].contains(where: has)
      return listsSegments ? .timeline : nil
    }
    let roots = ["timelineObjects", "semanticSegments", "rawSignals", "userLocationProfile", "timelineEdits"]
    let isKnown = roots.contains { text.hasPrefix("{\"\($0)\":") } || (has("locations") && has("latitudeE7"))
    return isKnown ? .timeline : nil
  }

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Place) throws -> Void) throws {
    var json = try JSONReader(source, format: "Timeline", context)
    var reader = TimelineReader(context: context, days: DayBook(zone: context.value(of: .zone) ?? .gmt))
    do {
      try reader.readRoot(&json, emit)
    } catch let damage as TransferError where damage.code == .malformed && reader.entryCount > 0 {
      // The days so far are whole.
      try context.salvage(damage)
    }
    reader.rest.report(to: context)
    try reader.days.forEachTrack { track, line in
      context.location.line = line
      try emit(track)
    }
  }

  private mutating func readRoot(_ json: inout JSONReader, _ emit: (Place) throws -> Void) throws {
    if try json.enterArray() {
      try readEntries(&json, in: "", emit)
      return try json.finish()
    }
    guard try json.enterObject() else {
      throw TransferError(.malformed, "the Timeline is no object and no array", line: json.line)
    }
    while let key = try json.nextKey() {
      context.location.line = json.line
      switch key {
      case "locations", "timelineObjects", "semanticSegments", "rawSignals", "timelineEdits":
        if try json.enterArray() {
          try readEntries(&json, in: key, emit)
        } else {
          rest.add(try json.readValue(), at: key, of: key)
        }
      case "userLocationProfile":
        try rest.claim(json.readValue(), at: key) { profile in
          try profile.enterElements(of: "frequentPlaces") { try readFrequentPlace(&$0, emit) }
        }
      default: rest.add(try json.readValue(), at: key, of: key)
      }
    }
    try json.finish()
  }

  private mutating func readEntries(_ json: inout JSONReader, in list: String, _ emit: (Place) throws -> Void) throws {
    while try json.nextElement() {
      context.location.line = json.line
      var segments = SegmentReader(days: days, context: context)
      try rest.claim(json.readValue(), at: list) { entry in
        switch list {
        case "locations": try segments.readFix(&entry)
        case "rawSignals": try entry.enter("position", segments.readFix)
        case "timelineEdits":
          segments.device = entry["deviceId"]?.string
          try entry.enter("rawSignal") { try $0.enter("signal") { try $0.enter("position", segments.readFix) } }
        case "timelineObjects":
          try entry.enter("placeVisit") { try segments.readMonthlyVisit(&$0, emit) }
          try entry.enter("activitySegment", segments.readMonthlyMovement)
        default: try segments.readPhoneSegment(&entry, emit)
        }
      }
      entryCount += 1
      if entryCount.isMultiple(of: Self.entriesPerReport) { rest.report(to: context) }
    }
  }

  private func readFrequentPlace(_ entry: inout JSONClaims, _ emit: (Place) throws -> Void) throws {
    guard let position = entry.takePosition(of: "placeLocation") else { return }
    var place = Place(name: entry.takeWord("label")?.withCapital, shapes: [.point(position)])
    place[property: "place_id"] = entry.take("placeId", \.string)
    try emit(place)
  }

  private static func topic(of subject: String, at path: String) -> RecordField.Topic {
    let words = subject.asciiLowercased
    let isBookkeeping = [
      "confidence", "probability", "source", "status", "device", "hierarchy", "offset", "importance",
    ]
    .contains(where: words.containsBytes)
    guard !isBookkeeping else {
      return RecordField.Topic(
        subject, .timelineDetails, title: "how and how surely Google knows things", role: .fileDetail)
    }
    return RecordField.Topic(subject, .timelineDetails, title: titles[subject] ?? "other notes of Google's")
  }
}

extension String {
  var withCapital: String { prefix(1).uppercased() + dropFirst() }
}
