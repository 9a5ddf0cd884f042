import Dispatch
import FerryAddressBooks
import FerryExports
import FerryExternal
import FerryFIT
import FerryGeoJSON
import FerryKML
import FerryPlaceTables
import FerryStandard
import FerrySystemTypes
import FerryTCX
import FerryWorkbooks
import FerryZipKit

private let maps: [ContentType] = [.gpx, .kml, .kmz, .geoJSON, .geoJSONLines, .tcx, .fit, .placesCSV]
private let books: [ContentType] = [.vCard, .contactsCSV, .googleCSV, .outlookCSV, .ldif, .xlsx]
private let calendars: [ContentType] = [.iCalendar, .jCal, .eventsCSV]

/// For each parser: the type to read the input as, and those to write it as. Whatever is written must read back.
private let trips: [String: (source: ContentType, targets: [ContentType])] = [
  "gpx": (.gpx, [.gpx, .gpx10, .gpx11, .geocache, .plainText]), "loc": (.loc, [.loc, .gpx]),
  "vcard": (.vCard, [.vCard, .vCard21, .vCard3, .vCard4, .jCard, .plainText]),
  "jcard": (.jCard, [.jCard, .vCard, .vCard21]),
  "plist": (.geocache, [.geocache]), "zip": (.pocketQuery, [.gpx]), "coordinates": (.plainText, [.gpx, .vCard]),
  "kml": (.kml, maps), "geojson": (.geoJSON, maps), "tcx": (.tcx, maps), "fit": (.fit, maps),
  "places": (.placesCSV, maps), "contacts": (.contactsCSV, books), "ldif": (.ldif, books),
  "timeline": (.timeline, maps), "xlsx": (.xlsx, [.gpx, .vCard, .geoJSON, .ldif]),
  "ics": (.iCalendar, calendars), "jcal": (.jCal, calendars), "events": (.eventsCSV, calendars),
  "expand": (.iCalendar, calendars),
]
private let parser: String = ProcessInfo.processInfo.environment["FERRY_FUZZ"] ?? ""

/// Takes the input for each file of a MIME database, and for a file to identify.
private func exerciseDatabase(_ data: Data) throws {
  let home = FileManager.default.temporaryDirectory
  try FileManager.default.createDirectory(at: home.appending(path: "mime"), withIntermediateDirectories: true)
  for name in ["magic", "globs2", "subclasses", "aliases", "XMLnamespaces"] {
    try data.write(to: home.appending(path: "mime/\(name)"))
  }
  let plugin = SystemTypesPlugin(environment: ["XDG_DATA_HOME": home.path, "XDG_DATA_DIRS": home.path])
  _ = try Resolver(plugins: [plugin]).types.type(of: data, fileName: "a.b")
}

/// A workbook whose sheet, shared texts and styles are the input's lines, since no mutation would pass a zip's checksum.
private func workbook(of data: Data) throws -> Data {
  func list(_ parts: [(kind: String, path: String)]) -> Data {
    let entries = parts.map { #"<Relationship Id="\#($0.kind)" Type="a/\#($0.kind)" Target="\#($0.path)"/>"# }
    return Data("<Relationships>\(entries.joined())</Relationships>".utf8)
  }

  let fixed: [(String, Data)] = [
    ("_rels/.rels", list([("officeDocument", "book")])),
    ("_rels/book.rels", list([("worksheet", "sheet"), ("sharedStrings", "texts"), ("styles", "styles")])),
    ("book", Data(#"<workbook><sheets><sheet name="A" id="worksheet"/></sheets></workbook>"#.utf8)),
  ]
  var archive = Data()
  let sink = ByteSink(push: { archive += $0 })
  let writer = ZipWriter(sink)
  for (name, content) in fixed + zip(["sheet", "texts", "styles"], data.split(separator: UInt8(ascii: "\n"))) {
    let entry = try writer.entry(named: name)
    try entry.write(Array(content))
    try entry.close()
  }
  try writer.finish()
  try sink.close()
  return archive
}

/// Whether a table's records are found without being told its type, as a workbook's must be.
private func showsRecords(table: Data) async -> Bool {
  let resolver = Resolver.standard
  // A workbook holds the decoded text, in which a byte that detection passed over may have become a letter.
  guard let text = try? await resolver.load(String.self, from: ItemProvider(data: table, type: .plainText)).value,
    let item = try? resolver.item(data: Data(text.utf8), fileName: "table.csv")
  else { return false }
  guard item.types.contains(where: { $0.conforms(to: .contactsCSV) }) else { return false }
  return (try? await resolver.loadAll(Gist.self, from: item)) != nil
}

private func exercise(_ input: Data) async {
  let data = parser == "xlsx" ? (try? workbook(of: input)) ?? input : input
  guard parser != "mime" else { return (try? exerciseDatabase(data)) ?? () }
  let resolver = Resolver.standard
  guard let (source, targets) = trips[parser] else {
    let url = FileManager.default.temporaryDirectory.appending(component: "manifest.json")
    try? data.write(to: url)
    _ = try? Resolver(plugins: [ExternalPlugin(manifest: url)])
    return
  }
  let detected = try? resolver.item(data: data)
  // Zip is the container of several formats, so there detection chooses the reader.
  var item = (parser == "zip" ? detected : nil) ?? ItemProvider(data: data, type: source)
  if source == .plainText { _ = try? Coordinate(parsing: String(decoding: data, as: UTF8.self)) }
  let target = targets[input.count % targets.count]
  var options = TransferOptions(rewrites: true)
  options.salvages = input.last?.isMultiple(of: 2) ?? false
  if parser == "expand" {
    options.limits = [.occurrences: 200, .ruleSteps: 20_000]
    item = (try? resolver.editing([item], with: ["expand=1997-01-01..2025-12-31"]).first) ?? item
  }
  guard let output = try? await resolver.data(from: item, as: target, options: options) else { return }
  do {
    let written =
      target == .xlsx ? try resolver.item(data: output.value) : ItemProvider(data: output.value, type: target)
    // A table becomes a workbook cell by cell. If no records are found in the one, the other is only a table too.
    if target == .xlsx, source == .contactsCSV, await !showsRecords(table: data) {
      _ = try await resolver.data(from: written, as: .commaSeparatedText)
      return
    }
    guard !calendars.contains(target) else {
      _ = try await resolver.loadAll(CalendarEvent.self, from: written)
      return
    }
    _ = try await resolver.loadAll(Gist.self, from: written)
  } catch {
    // Unlike a failed precondition, this prints its message in a release build.
    fatalError("what was written as \(target) does not read back: \(error)")
  }
}

/// libFuzzer's entry point.
@_cdecl("LLVMFuzzerTestOneInput")
public func fuzz(_ start: UnsafeRawPointer, _ count: Int) -> Int32 {
  let data = Data(bytes: start, count: count)
  let done = DispatchSemaphore(value: 0)
  Task.detached {
    await exercise(data)
    done.signal()
  }
  done.wait()
  return 0
}
