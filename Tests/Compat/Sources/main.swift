// swift-format-ignore-file
// This stands for a program that someone else wrote, so it is never edited, not even by the formatter.
// Uses Ferry's public API as released at b30a741. A later release must compile this file unchanged, and pass it.
// Usage: compat PATH/TO/Samples
import Ferry
import FerryCommandLine
import FerryDragAndDrop
import FerryExternal
import FerryGPX
import FerryGeocache
import FerryGist
import FerryGzip
import FerryStandard
import FerryTesting
import FerryText
import FerryVCard
import Synchronization

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

var passed = 0, failed = 0
@MainActor func check(_ name: String, _ holds: Bool) {
  if holds { passed += 1 } else { failed += 1; print("FAILED: \(name)") }
}
@MainActor func section(_ name: String, _ body: @MainActor () async throws -> Void) async {
  do { try await body() } catch { check("\(name) threw \(error)", false) }
}
@MainActor func failure(_ body: @MainActor () async throws -> Any) async -> TransferError? {
  do { _ = try await body(); return nil } catch { return error as? TransferError }
}
func text(_ data: Data) -> String { String(decoding: data, as: UTF8.self) }
func bytes(_ text: String, _ type: ContentType) -> ItemProvider { ItemProvider(data: Data(text.utf8), type: type) }

// MARK: A type that travels by itself, and a plugin

extension ContentType {
  static let recipe = ContentType("org.example.recipe", conformingTo: [.json], extensions: ["recipe"])
  static let trees = ContentType(
    "org.example.trees", conformingTo: [.text], extensions: ["trees"], mimeTypes: ["text/x-trees"],
    aliases: ["org.example.forest"], shortName: "wood", displayName: "tree list")
  static let loud = ContentType("org.example.loud", conformingTo: [.data], extensions: ["loud"])
  static let boxed = ContentType("org.example.boxed", conformingTo: [.data], extensions: ["boxed"])
}
extension Facet { static let height = Facet("tree.height", weight: 2) }
extension Limit { static let trees = Limit("trees", default: 100, unit: "trees") }

struct Recipe: Codable, Equatable, ItemReading, ItemWriting {
  var title: String
  var steps: [String] = []
  static var readers: [Reader<Recipe>] { [.json(.recipe), Reader(.utf8PlainText, keeps: [.name]) { Recipe(title: text($0)) }] }
  static var writers: [Writer<Recipe>] {
    [.json(.recipe), Writer(.utf8PlainText, keeps: [.name]) { Data($0.title.utf8) }.declining("it has no title") { $0.title.isEmpty }]
  }
}
struct Tree: Equatable, FacetedRecord {
  var name: String
  var place: Coordinate
  var height: Double?
  static let possibleFacets: Set<Facet> = [.name, .coordinate, .height]
  var facets: Set<Facet> { Set(holding: [.name: true, .coordinate: true, .height: height != nil]) }
  var recordName: String? { name }
}
struct TreePlugin: Plugin {
  let name = "trees"
  var forgetsHeight = false
  var dependencies: [any Plugin] { [GPXPlugin()] }
  func register(in registry: inout Registry) {
    registry.add(Limit.trees)
    registry.add(Detector(.trees, magic: "#trees".utf8))
    registry.add(
      Reader<Tree>(.trees, keeps: .everything) { (source: ByteSource, context: HandlerContext, emit) in
        var count = 0
        try source.forEachLine(context) { line in
          guard !line.isEmpty, line != "#trees" else { return }
          let fields = line.split(separator: "|", omittingEmptySubsequences: false).map(String.init)
          guard fields.count == 3 else { throw TransferError(.malformed, "no tree", advice: "plant one") }
          count += 1
          try context.check(count, against: .trees)
          try emit(Tree(name: fields[0], place: Coordinate(parsing: fields[1]), height: Double(fields[2])))
        }
      })
    registry.add(
      Writer<Tree>(.trees, keeps: .everything.risking(.name)) { (sink: ByteSink, context: HandlerContext) in
        try sink.write("#trees\n")
        return RecordSink { tree in
          let name = String(tree.name.map { $0 == "|" ? " " : $0 })
          if name != tree.name { context.report(.approximated, .name, "bars became spaces") }
          try sink.write("\(name)|\(tree.place)|\(forgetsHeight ? "" : tree.height?.description ?? "")\n")
        } finish: { try context.checkCancellation() }
      })
    registry.add(Converter(keeps: [.name, .coordinate]) { (tree: Tree) in Gist(name: tree.name, coordinate: tree.place) })
    registry.add(
      Converter(keeps: Fidelity([.name, .coordinate]).requiring(.coordinate).inventing(.name)) { (gist: Gist) in
        gist.coordinate.map { Tree(name: gist.name ?? "Tree", place: $0) }
      })
  }
}
struct Note { var text: String }
struct Inline: Plugin {
  let name: String
  let body: @Sendable (inout Registry) -> Void
  func register(in registry: inout Registry) { body(&registry) }
}

// MARK: Exhaustive switches, which a new case would break

func word(_ record: GPX.Record) -> String {
  switch record { case .header: "header"; case .waypoint: "waypoint"; case .route: "route"; case .track: "track" }
}
func word(_ version: GPX.Version) -> String { switch version { case .gpx10: "1.0"; case .gpx11: "1.1" } }
func word(_ version: Contact.Version) -> String { switch version { case .vCard21: "2.1"; case .vCard3: "3.0"; case .vCard4: "4.0" } }
func word(_ who: ItemProvider.Visibility) -> String { switch who { case .all: "all"; case .ownProcess: "own" } }
func word(_ node: Markup.Node) -> String {
  switch node { case .element(let element): element.name.local; case .text(let s), .comment(let s), .instruction(let s): s }
}
func word(_ operation: ProposedDrop.Operation) -> String {
  switch operation { case .cancel: "cancel"; case .forbidden: "forbidden"; case .copy: "copy"; case .move: "move" }
}
func word(_ intent: ProposedDrop.Intent) -> String {
  switch intent { case .unspecified: "-"; case .insertAt(let gap): "at \(gap)"; case .insertInto(let row): "into \(row)" }
}
func word(_ result: DropResult) -> String {
  switch result { case .inserted(let rows, report: _): "\(rows.count) rows"; case .failed: "failed" }
}

// MARK: Checks

guard CommandLine.arguments.count == 2 else { print("usage: compat SAMPLES"); exit(2) }
let samples = URL(filePath: CommandLine.arguments[1])
let walkURL = samples.appending(path: "walk.gpx")
let scratch = FileManager.default.temporaryDirectory.appending(path: "ferry-compat-\(UUID())")
try FileManager.default.createDirectory(at: scratch, withIntermediateDirectories: true)
let resolver = Resolver.standard
let oak = Coordinate(latitude: 47.60205, longitude: -122.324267)!
let png = Data([0x89] + "PNG\r\n\u{1A}\n".utf8 + [0, 0, 0, 0])

await section("names") {
  let types: [ContentType] = [
    .item, .content, .data, .directory, .folder, .url, .fileURL, .text, .plainText, .utf8PlainText, .utf16PlainText,
    .commaSeparatedText, .tabSeparatedText, .rtf, .html, .xml, .json, .yaml, .propertyList, .binaryPropertyList, .pdf,
    .image, .jpeg, .png, .tiff, .gif, .svg, .movie, .audio, .archive, .zip, .gzip, .contact, .vCard, .markdown,
  ]
  check("system types", types.allSatisfy { TypeTree.system.type(identifier: $0.identifier) == $0 })
  check("identifiers", [ContentType.gpx, .gpx10, .gpx11, .vCard21, .vCard3, .vCard4, .jCard, .geocache, .pocketQuery, .ggz, .loc, .uriList].map(\.identifier).joined(separator: " ")
    == "com.topografix.gpx dev.ferry.gpx-1.0 dev.ferry.gpx-1.1 dev.ferry.vcard-2.1 dev.ferry.vcard-3.0 dev.ferry.vcard-4.0 dev.ferry.jcard com.razeware.geocache dev.ferry.pocket-query dev.ferry.ggz dev.ferry.loc dev.ferry.uri-list")
  func names(_ facets: Facet...) -> String { facets.map(\.name).joined(separator: " ") }
  check("core facets", names(.name, .summary, .coordinate, .link, .image, .record, .encoding, .unknown, .xmlText, .xmlNamespace, .xmlStructure, .uriListComments, .archiveExtras, .vCardStructure)
    == "name summary coordinate link image record encoding unknown xml.text xml.namespace xml.structure uri-list.comments archive.extras vcard.structure")
  check("GPX facets", names(.gpxElevation, .gpxTime, .gpxComment, .gpxSource, .gpxSymbol, .gpxType, .gpxNumber, .gpxMeasurements, .gpxLinkDetails, .gpxPoints, .gpxExtensions, .gpxXMLComments, .gpxMetadata, .gpxValues)
    == "gpx.elevation gpx.time gpx.comment gpx.source gpx.symbol gpx.type gpx.number gpx.measurements gpx.link-details gpx.points gpx.extensions gpx.xml-comments gpx.metadata gpx.values")
  check("contact facets", names(.contactNameParts, .contactNicknames, .contactOrganization, .contactPhones, .contactEmails, .contactAddresses, .contactLinkDetails, .contactDates, .contactGroups, .contactOther, .contactVersion)
    == "contact.name-parts contact.nicknames contact.organization contact.phones contact.emails contact.addresses contact.link-details contact.dates contact.groups contact.other contact.version-specific")
  check("geocache facets", names(.geocacheCode, .geocacheOwner, .geocacheKind, .geocacheContainer, .geocacheRatings, .geocacheAttributes, .geocacheDescription, .geocacheHint, .geocacheLogs, .geocacheTrackables, .geocachePersonalNote, .geocachePostedCoordinate, .geocacheChildren, .geocacheDetails)
    == "geocache.code geocache.owner geocache.type geocache.container geocache.ratings geocache.attributes geocache.description geocache.hint geocache.logs geocache.trackables geocache.personal-note geocache.posted-coordinate geocache.children geocache.details")
  check("limits", [Limit.depth, .attributes, .valueSize, .bufferSize, .archiveEntries, .unpackedSize, .unpackedRatio, .archiveObjects].map(\.name)
    == ["depth", "attributes", "value-size", "buffer-size", "archive-entries", "unpacked-size", "unpacked-ratio", "archive-objects"])
  check("codes", [TransferError.Code.malformed, .unavailable, .noRoute, .noRecords, .tooManyRecords, .lossRefused, .limitExceeded, .io, .invalidDeclaration, .handlerFailed, .commandFailed].map(\.rawValue)
    == ["malformed", "unavailable", "noRoute", "noRecords", "tooManyRecords", "lossRefused", "limitExceeded", "io", "invalidDeclaration", "handlerFailed", "commandFailed"])
  check("kinds", [Loss.Kind.dropped, .approximated, .invented, .skipped, .repaired, .unavailable].map(\.description) == ["dropped", "approximated", "invented", "skipped", "repaired", "unavailable"])
  check("promises", [Finding.Promise.declarations, .fidelity, .detection, .robustness, .cancellation, .coverage].map(\.description) == ["declarations", "fidelity", "detection", "robustness", "cancellation", "coverage"])
  let plugins: [any Plugin] = [TextPlugin(), GPXPlugin(), VCardPlugin(), GeocachePlugin(), GzipPlugin()]
  check("plugins", plugins.map(\.name) == ["text", "gpx", "vcard", "geocache", "gzip"])
  check("versions", GPX.Version.allCases.allSatisfy { word($0) == $0.rawValue } && Contact.Version.allCases.allSatisfy { word($0) == $0.rawValue })
}

await section("types") {
  let type = ContentType.trees, tree = try TypeTree([type], extending: .system)
  check("declaration", type.parents == [.text] && type.ancestors.contains(.data) && type.extensions == ["trees"] && type.mimeTypes == ["text/x-trees"] && type.aliases == ["org.example.forest"])
  check("type names", type.shortName == "wood" && type.displayName == "tree list" && "\(type)" == "org.example.trees" && ContentType.gpx11.preferredExtension == "gpx")
  check("conformance", ContentType.gpx10.conforms(to: .xml) && !ContentType.xml.conforms(to: .gpx) && ContentType("PUBLIC.PNG") == .png)
  check("lookup", tree.type(extension: "trees") == type && tree.type(mimeType: "text/x-trees") == type && tree.type(named: "wood") == type && tree.type(identifier: "org.example.forest") == type)
  check("tree", tree.children(of: .text).contains(type) && tree.types.contains(type) && tree.type(extension: "zzqx").isDynamic)
  check("detection", resolver.types.type(of: png, fileName: "a.txt") == .png && resolver.types.type(mimeType: "text/plain; charset=UTF-8") == .utf8PlainText)
  let plist = "<?xml version=\"1.0\"?><plist version=\"1.0\"><dict><key>UTExportedTypeDeclarations</key><array><dict><key>UTTypeIdentifier</key><string>org.example.a</string><key>UTTypeConformsTo</key><array><string>public.json</string></array></dict></array></dict></plist>"
  let declared = try ContentType.declared(inInfoPlist: Data(plist.utf8), known: .system)
  check("Info.plist", try Resolver(plugins: [], types: declared).types.type(identifier: "org.example.a")?.conforms(to: .text) == true)
  let detector = Detector([.trees]) { (sample: Detector.Sample) in try sample.text == sample.bytes && sample.contents().count == 2 ? .trees : nil }
  check("detector", try detector.detect(Detector.Sample(Data([65, 66]))) == .trees)
}

await section("bytes") {
  let source = ByteSource(Data([1, 2, 3])), spool = Spool()
  check("peek", try source.peek(2) == [1, 2])
  let sink = ByteSink(push: spool.write, close: {})
  try source.copy(to: sink); try sink.write([4]); try sink.write(Data([5])); try sink.write("A"); try sink.close()
  check("spool", try spool.count == 6 && spool.source().peek(9) == [1, 2, 3, 4, 5, 65] && ByteSource(pull: { nil }).read() == nil)
  check("charsets", Charset.windows1252.decode([0x80]) == "€" && Charset.utf8.decode([0xFF]) == nil && Charset("utf-8")?.name == "UTF-8" && Charset(sniffing: [0xFF, 0xFE, 65, 0]) != nil)
  check("location", "\(Location(file: "trip.gpx", line: 412, record: 1))" == "trip.gpx:412" && Limit.trees.error(at: 1, line: 2).code == .limitExceeded)
  check("own names", Limit.trees.defaultValue == 100 && Limit.trees.unit == "trees" && Facet.height.weight == 2 && Facet.image < .name && TransferError.Code(rawValue: "io") == .io)
  check("coordinate", try Coordinate(parsing: "geo:47.60205,-122.324267") == oak && oak.latitude == 47.60205 && oak.longitude == -122.324267 && Coordinate(latitude: 91, longitude: 0) == nil)
  check("spellings", "\(oak)" == "47.60205, -122.324267" && oak.degreesAndMinutes == "N 47° 36.123 W 122° 19.456" && oak.geoURI == "geo:47.60205,-122.324267")
  check("Codable", try JSONDecoder().decode(Coordinate.self, from: JSONEncoder().encode(oak)) == oak)
}

await section("loading") {
  let item = try resolver.item(contentsOf: walkURL)
  check("item", item.suggestedName == "walk" && item.types.first?.conforms(to: .gpx) == true && item.hasRepresentation(conformingTo: .xml))
  let places: Loaded<[Gist]> = try await resolver.loadAll(Gist.self, from: item), report: TransferReport = places.report
  check("gists", places.value.compactMap(\.name) == ["Old Oak", "Salt & Slate", "Down to the water"])
  check("gist", places.value[0] == Gist(name: "Old Oak", summary: "Ten steps north of the gate", coordinate: oak, link: URL(string: "https://example.org/old-oak"), image: nil))
  check("report", report.recordsRead == 3 && report.recordsWritten == 3 && !report.isLossless && report.losses.contains { $0.kind == .dropped && $0.facet == .gpxPoints })
  let example: Loss.Example? = report[.repaired, .xmlText]?.examples.first
  check("repair", report[.repaired, .xmlText]?.count == 1 && example?.location.line == 14 && example?.detail != nil)
  let step: Route.Step? = report.steps.first
  check("step", step?.input == "com.topografix.gpx" && step?.plugin == "gpx" && step?.output.isEmpty == false)
  let route: Route? = resolver.route(from: item, to: .vCard)
  check("route", route?.source?.conforms(to: .gpx) == true && route?.target?.conforms(to: .vCard) == true && route?.steps.isEmpty == false && route?.mayLose.contains(.gpxPoints) == true)
  check("predictions", route.map { Set($0.mayDrop + $0.mayApproximate) == Set($0.mayLose) && !$0.mayInvent.contains(.gpxPoints) } == true)
  check("routes", resolver.routes(from: item, to: .vCard).first == route && resolver.routes(from: item, to: Gist.self).first == resolver.route(from: item, to: Gist.self) && !resolver.routes(from: .gpx, to: .vCard).isEmpty)
  check("canLoad", resolver.canLoad(Contact.self, from: item) && resolver.canLoad(.vCard, from: item) && !resolver.canLoad(.audio, from: item))
  check("available", resolver.availableTypes(for: item).contains(.vCard) && resolver.availableTypes(for: [item, item]).contains(.gpx) && resolver.limits.contains(.depth))
  let stream: RecordStream<GPX.Record> = resolver.stream(GPX.Record.self, from: item)
  var words: [String] = []
  for try await record in stream { words.append(word(record)) }
  check("stream", words == ["header", "waypoint", "waypoint", "track"] && stream.report?.recordsRead == 3)
  check("untouched", try await resolver.data(from: item, as: .gpx).value == Data(contentsOf: walkURL))
  let done = Mutex(0.0)
  let options = TransferOptions(failsOnLoss: false, rewrites: true, envelope: .gzip, limits: [.depth: 64], exampleLimit: 1, progress: { value in done.withLock { $0 = value } })
  let packed = try await resolver.data(from: [item, item], as: .gpx11, options: options)
  check("options", packed.value.starts(with: [0x1F, 0x8B]) && done.withLock { $0 } == 1 && packed.report[.repaired, .xmlText]?.examples.count == 1)
  check("gzip", try await resolver.loadAll(Gist.self, from: [resolver.item(data: packed.value, fileName: "a.gpx.gz"), item]).value.count == 9)
  let files = try await resolver.split([item], into: scratch.appending(path: "split"), as: .vCard)
  check("split", files.value.count == 3 && files.value[0].lastPathComponent == "Old Oak.vcf")
  check("withFile", try await resolver.withFile(from: item, as: .vCard) { $0.lastPathComponent }.value == "walk.vcf")
  let refused = await failure { try await resolver.data(from: item, as: .vCard, options: TransferOptions(failsOnLoss: true)) }
  check("lossRefused", refused?.code == .lossRefused && refused?.report?.isLossless == false && refused?.errorDescription == refused?.description)
  check("tooManyRecords", await failure { try await resolver.load(Gist.self, from: item) }?.code == .tooManyRecords)
  check("noRoute", await failure { try await resolver.data(from: item, as: .audio) }?.code == .noRoute)
  check("malformed", await failure { try await resolver.loadAll(Gist.self, from: bytes("<gpx><wpt>", .gpx)) }?.code == .malformed)
  check("io", await failure { try resolver.item(contentsOf: scratch.appending(path: "absent"), type: .gpx, options: options) }?.code == .io)
}

await section("offers") {
  let soup = Recipe(title: "Soup", steps: ["Boil"]), core = try Resolver()
  var item = ItemProvider(soup, suggestedName: "Soup")
  item.offer(.png) { png }
  item.offer(Data([1]), as: .pdf, visibility: .ownProcess)
  item.offer(.gif, reportingProgress: { progress in progress(1); return Data([2]) })
  item.offerFile(.gpx) { [walkURL] in walkURL }
  let json = try await core.data(from: item, as: .recipe).value
  check("own type", try await core.load(Recipe.self, from: ItemProvider(data: json, type: .recipe, suggestedName: "Soup")).value == soup)
  check("may drop", try await core.data(from: item, as: .utf8PlainText).report[.dropped, .unknown] != nil)
  check("declining", !core.canLoad(.utf8PlainText, from: ItemProvider(Recipe(title: ""))) && Recipe.readers[0].type == .recipe && Recipe.writers[0].type == .recipe)
  check("lazy bytes", try await [core.data(from: item, as: .png).value, core.data(from: item, as: .gif).value] == [png, Data([2])])
  check("visibility", item.types.contains(.pdf) && !item.forOtherProcesses.types.contains(.pdf) && word(.ownProcess) == "own")
  var late = ItemProvider(suggestedName: "Late"), many = ItemProvider()
  late.offer(Gist.self) { throw TransferError(.unavailable, "gone") }
  late.offer("Plan B")
  let fallback = try await resolver.load(Gist.self, from: late)
  check("fallback", fallback.value.name == "Plan B" && fallback.report.losses.contains { $0.kind == .unavailable })
  many.offer([Recipe].self) { [soup, soup] }
  many.offer([URL(string: "https://example.org/")!], visibility: .all)
  check("several", try await core.loadAll(Recipe.self, from: many).value == [soup, soup])
  check("URL", try await text(core.data(from: many, as: .url).value) == "https://example.org/")
  check("String", try await core.load(String.self, from: bytes("héllo", .plainText)).value == "héllo")
}

await section("plugin") {
  let extras = Inline(name: "extras") { registry in
    registry.add(Recipe.self)
    registry.add(ContentType.loud)
    registry.add(Transcoder(from: .trees, to: .loud, keeps: Fidelity.everything.unverified) { (data: Data) in Data(text(data).uppercased().utf8) })
    registry.add(Transcoder(from: .loud, to: ContentType("org.example.echo", conformingTo: [.data]), keeps: .everything) { source, sink, context in try sink.write(source.decodingText(label: "utf-8", context).readAll(context)) })
    registry.add(Detector(.boxed, magic: [0xB0, 0x0B]))
    registry.add(Envelope(.boxed, unwrap: { source, context in try ByteSource(Data(source.readAll(context).dropFirst(2))) }, wrap: { sink, _ in
      try sink.write([0xB0, 0x0B]); return ByteSink(push: { try sink.write($0) })
    }))
    registry.replace(Converter<Tree, Gist>(keeps: Fidelity([.name, .summary]).approximating(.coordinate).folding([.height], into: .summary).dropping(.link), reporting: { tree, context in
      Gist(name: tree.name, summary: "\(tree.height ?? 0) m", coordinate: tree.place, link: context.link(from: nil))
    }).declining("it is a shrub") { $0.height == 1 })
    registry.add(Converter<Recipe, Note>(keeps: [.name], stream: { context, emit in
      RecordSink(write: { _ in
        let odd = context.types.types.isEmpty || context.isMerging || context.value(of: .trees) != 100 || context.type != .item
        context.report(.dropped, .summary, context.suggestedName ?? "", at: context.location)
        try context.withCancellationHandler({ try emit(Note(text: odd ? "?" : Gist(name: "Pie").text(inMinutes: false, reportingTo: context))) }, onCancel: {})
      })
    }))
  }
  let plain = try Resolver(plugins: [TreePlugin()]), both = try Resolver(plugins: Resolver.standardPlugins + [TreePlugin(), extras])
  let park = try plain.item(data: Data("#trees\nOld Oak|47.60205, -122.324267|31.5\n".utf8), fileName: "park.bin")
  let gpx = try await plain.load(GPX.Document.self, from: ItemProvider(data: plain.data(from: park, as: .gpx).value, type: .gpx))
  check("through Gist", park.types == [.trees] && gpx.value.waypoints.map(\.coordinate) == [oak])
  check("derived loss", try await plain.load(Gist.self, from: park).report[.dropped, .height]?.count == 1)
  check("invented", try await plain.data(from: ItemProvider(Gist(coordinate: oak)), as: .trees).report[.invented, .name]?.count == 1)
  check("skipped", try await plain.loadAll(Tree.self, from: ItemProvider([Gist(coordinate: oak), Gist(name: "A")])).report.losses.contains { $0.kind == .skipped && $0.count == 1 })
  let bad = await failure { try await plain.loadAll(Tree.self, from: bytes("#trees\noops", .trees)) }
  check("located error", bad?.location.line == 2 && bad?.message == "no tree" && bad?.advice == "plant one" && bad?.underlying == nil)
  check("own limit", await failure { try await plain.loadAll(Tree.self, from: park, options: TransferOptions(limits: [.trees: 0])) }?.code == .limitExceeded)
  let folded = try await both.load(Gist.self, from: park)
  check("replace", folded.value.summary == "31.5 m")
  check("folding", folded.report[.approximated, .height]?.count == 1 && folded.report[.approximated, .coordinate]?.count == 1)
  check("streaming converter", try await both.load(Note.self, from: ItemProvider(Recipe(title: ""))).value.text.hasPrefix("Pie"))
  check("transcoder", try await text(both.data(from: park, as: .loud).value).hasPrefix("#TREES\nOLD OAK"))
  let boxed = try await both.data(from: park, as: .trees, options: TransferOptions(envelope: .boxed)).value
  check("envelope", try boxed.starts(with: [0xB0, 0x0B]) && both.item(data: boxed).types == [.trees] && TextPlugin.reader.type == .plainText)
  check("rivals", await failure { try Resolver(plugins: [TreePlugin(), Inline(name: "twin") { TreePlugin().register(in: &$0) }]) }?.code == .invalidDeclaration)
  let trials: [any Sendable] = [Tree(name: "Oak|Elm", place: oak, height: 31.5), Gist(coordinate: oak)]
  check("check passes", TreePlugin().check(samples: trials) == [])
  let findings: [Finding] = TreePlugin(forgetsHeight: true).check(samples: trials, alongside: [TextPlugin()])
  check("check finds", findings.contains { $0.promise == .fidelity && !$0.subject.isEmpty && !$0.message.isEmpty })
}

await section("GPX") {
  var walk = try await resolver.load(GPX.Document.self, from: ItemProvider(contentsOf: walkURL, type: .gpx)).value
  let start = walk.tracks[0].segments[0].points[0]
  check("header", walk.header.version == .gpx11 && walk.header.creator == "Ferry" && walk.header.metadata.name == "Harbour walk" && walk.recordName == "Harbour walk")
  check("point", start.coordinate == oak && start.latitude?.description == "47.60205" && start.longitude?.value == -122.324267 && start.extensions.first("hr")?.text == "96")
  check("time", start.time?.date == Date(timeIntervalSince1970: 1_714_813_200) && start.time?.hasZone == true && "\(GPX.Time(Date(timeIntervalSince1970: 0)))" == "1970-01-01T00:00:00Z")
  check("waypoints", walk.waypoints[0].elevation == 71.5 && walk.waypoints[0].links.first?.address == "https://example.org/old-oak" && walk.waypoints[1].symbol == "Restaurant")
  var point = GPX.Point(oak, name: "P", elevation: GPX.Number(spelling: "1.50"), time: GPX.Time(spelling: "2024-01-02T03:04:05Z"))
  (point.comment, point.description, point.source, point.type, point.fix) = ("c", "d", "s", "t", .threeDimensional)
  (point.magneticVariation, point.geoidHeight, point.satellites, point.differentialAge, point.differentialStation) = (1.5, GPX.Number(2.5), GPX.Number(7), 3, 4)
  (point.horizontalDilution, point.verticalDilution, point.positionDilution, point.course, point.speed) = (1, 2, 3, nil, nil)
  point.links = [GPX.Link("https://example.org/", text: "Home", mimeType: "text/html")]
  let name = Markup.Name("mood", namespace: "urn:example", prefix: "x")
  point.extensions = Markup([.element(Markup.Element(name, attributes: [Markup.Attribute("level", "3")], text: "glad"))])
  var route = GPX.Route(name: "R", points: [point])
  (route.comment, route.description, route.source, route.number, route.type, route.links, route.extensions) = ("c", "d", "s", 1, "t", [], Markup())
  var metadata = GPX.Metadata(name: "N", description: "D", author: GPX.Person(name: "A", email: "a@example.org", link: nil), time: point.time)
  (metadata.copyright, metadata.keywords, metadata.links) = (GPX.Copyright(author: "A", year: "2024", license: "https://example.org/l"), "k", point.links)
  metadata.bounds = GPX.Bounds(minimumLatitude: 47, minimumLongitude: -123, maximumLatitude: 48, maximumLongitude: -122)
  let made = GPX.Document(header: GPX.Header(version: .gpx11, creator: "compat", metadata: metadata), waypoints: [point], routes: [route], tracks: [GPX.Track(name: "T", segments: [GPX.Segment(points: [point])])])
  let file = scratch.appending(path: "made.gpx")
  check("lossless", try await resolver.write([ItemProvider(made)], to: file, as: .gpx).isLossless)
  let back = try await resolver.load(GPX.Document.self, from: resolver.item(contentsOf: file)).value, mood = back.waypoints[0].extensions.elements[0]
  check("round trip", back.waypoints == [point] && back.routes == [route] && back.tracks == made.tracks && back.header.metadata == metadata)
  check("markup", mood.name.namespace == "urn:example" && mood[attribute: "level"] == "3" && mood.children.map(word) == ["glad"] && mood.elements.isEmpty && point.extensions.nodes[0].element == mood && back.header.extensions.isEmpty)
  check("fixes", [GPX.Fix.noFix, .twoDimensional, .threeDimensional, .differential, .precise].map(\.rawValue) == ["none", "2d", "3d", "dgps", "pps"])
  check("facets", GPX.Record.route(route).facets.isSubset(of: GPX.Record.possibleFacets) && GPX.Record.header(made.header).isHeader)
  walk.tracks[0].name = "Morning walk"
  let old = try await resolver.load(GPX.Document.self, from: resolver.item(data: resolver.data(from: ItemProvider(walk), as: .gpx10).value)).value
  check("edit as 1.0", old.header.version == .gpx10 && old.tracks[0].name == "Morning walk" && old.tracks[0].segments[0].points.count == 3)
}

await section("contacts") {
  var ada = Contact(formattedName: "Ada Lovelace", version: .vCard3, properties: [Contact.Property("X-PET", parameters: [Contact.Parameter("type", ["cat"])], group: nil, text: "a,b")])
  ada.name = Contact.Name(given: "Ada", family: "Lovelace", middle: "", prefix: "Lady", suffix: "")
  (ada.phones, ada.emails, ada.links) = ([Contact.Labeled("+44 20 7946 0000", label: "work", preference: 1)], [.init("ada@example.org")], [.init("https://example.org/")])
  ada.addresses = [.init(Contact.Address(street: "1 Square", locality: "London", region: "", postalCode: "SW1", country: "UK", extended: "", box: ""), label: "home")]
  (ada.nicknames, ada.organization, ada.jobTitle, ada.note, ada.identifier, ada.categories) = (["A"], ["Engines", "Notes"], "Analyst", "x;y", "u1", ["Friends"])
  (ada.birthday, ada.anniversary, ada.photo, ada.coordinate) = (Contact.Day(year: 1815, month: 12, day: 10), Contact.Day(month: 7, day: 8), png, oak)
  for (type, version) in [(ContentType.vCard21, Contact.Version.vCard21), (.vCard, .vCard3), (.vCard4, .vCard4), (.jCard, .vCard4)] {
    let back = try await resolver.load(Contact.self, from: resolver.item(data: resolver.data(from: ItemProvider(ada), as: type).value)).value
    check("\(type) names", back.version == version && back.formattedName == "Ada Lovelace" && back.name == ada.name && back.organization == ["Engines", "Notes"] && back.note == "x;y")
    check("\(type) values", back.phones == ada.phones && back.emails.map(\.value) == ["ada@example.org"] && back.addresses.first?.value.postalCode == "SW1" && back.birthday?.year == 1815 && back.photo == png && back.coordinate == oak)
  }
  let pet = ada.properties.first { $0.name == "X-PET" }
  check("property", pet?.text == "a,b" && pet?["TYPE"] == ["cat"] && pet?.parameters.first?.name == "TYPE" && pet?.group == nil && ada.properties.first { $0.name == "ORG" }?.components == [["Engines"], ["Notes"]])
  check("members", ada.displayName == "Ada Lovelace" && ada.kind == .individual && ada.members.isEmpty && ada.dates.isEmpty && ada.phones[0].label == "work" && ada.phones[0].preference == 1 && ada.facets.contains(.contactPhones))
  check("days", ada.anniversary?.description == "--07-08" && Contact.Day(month: 2, day: 30) == nil && [Contact.Kind.organization, .group].map(\.rawValue) == ["org", "group"])
  check("photo", try await resolver.data(from: ItemProvider(ada), as: .png).value == png)
}

await section("geocaches") {
  var listing = Geocache.Listing(code: "GC12345", kind: .traditional, container: .small, difficulty: 1.5, terrain: 2)
  (listing.owner, listing.placedBy, listing.country, listing.state, listing.hint, listing.personalNote) = ("O", "P", "US", "WA", "Roots", "Mine")
  (listing.description, listing.isDescriptionHTML, listing.isAvailable, listing.isArchived, listing.postedCoordinate) = ("Long", false, true, false, nil)
  (listing.hidden, listing.attributes) = (GPX.Time(spelling: "2020-01-01T00:00:00Z"), [Geocache.Attribute(id: 1, label: "Dogs", applies: false)])
  (listing.logs, listing.trackables) = ([Geocache.Log(kind: .found, date: listing.hidden, finder: "F", text: "TFTC")], [Geocache.Trackable(code: "TB1", name: "Bug")])
  let child = Geocache.Child(code: "PK12345", name: "Parking", kind: "Parking Area", coordinate: oak, note: "Free")
  let cache = Geocache(name: "Old Oak", summary: "By the gate", coordinate: oak, image: png, link: URL(string: "https://example.org/c"), listing: listing, children: [child])
  for type in [ContentType.geocache, .gpx, .pocketQuery, .ggz] {
    let data = try await resolver.data(from: ItemProvider(cache), as: type), back = try await resolver.load(Geocache.self, from: resolver.item(data: data.value)).value
    check("\(type) cache", back.name == "Old Oak" && back.summary == "By the gate" && back.coordinate == oak && back.link == cache.link && back.children.map(\.code) == ["PK12345"])
    check("\(type) listing", back.listing?.code == "GC12345" && back.listing?.kind == .traditional && back.listing?.hint == "Roots" && back.listing?.logs.first?.text == "TFTC" && back.listing?.attributes.first?.applies == false)
    check("\(type) image", (back.image == png) == (data.report[.dropped, .image] == nil))
  }
  check("terms", [Geocache.Kind.multi, .mystery, .virtual, .earth, .event].map(\.rawValue) == ["Multi-cache", "Unknown Cache", "Virtual Cache", "Earthcache", "Event Cache"])
  check("more terms", [Geocache.Container.micro, .regular, .large, .other].map(\.description) == ["Micro", "Regular", "Large", "Other"] && Geocache.Term<Geocache.Log>(rawValue: "write note") == .note && Geocache.Term<Geocache.Log>.notFound != .found)
  check("as contact", try await resolver.load(Contact.self, from: ItemProvider(cache)).report[.dropped, .geocacheLogs]?.count == 1 && cache.extensions.isEmpty)
  let archive = try resolver.item(contentsOf: samples.appending(path: "caches.geocache"))
  let names = try await resolver.loadAll(Geocache.self, from: archive).value.map(\.name)
  check("sample archive", archive.types == [.geocache] && names == ["Heron Steps", "Otter Bend"])
}

await section("tool and manifests") {
  let tool = CommandLineTool(name: "compat", version: "1.0", plugins: Resolver.standardPlugins, warnings: [])
  let _: () async -> Never = tool.main
  let output = scratch.appending(path: "walk.vcf"), report = scratch.appending(path: "report.json")
  struct Report: Decodable { struct Entry: Decodable { var kind, facet: String, count: Int, examples: [String] }; var route: [String], read, written: Int, losses: [Entry] }
  check("convert", await tool.run(["convert", walkURL.path, "-o", output.path, "--report", report.path, "--limit", "depth=1K", "-q"]) == 0)
  let read = try JSONDecoder().decode(Report.self, from: Data(contentsOf: report))
  check("JSON report", read.read == 3 && read.written == 3 && read.losses.contains { $0.kind == "dropped" && $0.facet == "gpx.points" && $0.count == 1 })
  check("strict", await tool.run(["convert", walkURL.path, "-o", output.path, "--from", "gpx", "--to", "vcf4", "--strict", "-q"]) == 3)
  let folder = scratch.appending(path: "manifests"), manifest = folder.appending(path: "shout.json")
  try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
  try Data(#"{"formatVersion": 1, "name": "shout", "types": [{"identifier": "org.example.shout", "conformsTo": ["public.text"], "extensions": ["shout"]}], "converters": [{"from": "public.vcard", "to": "org.example.shout", "keeps": ["name"], "command": ["tr", "a-z", "A-Z"], "timeout": 60}]}"#.utf8).write(to: manifest)
  try Data("{".utf8).write(to: folder.appending(path: "bad.json"))
  let found = ExternalPlugin.discover(in: [folder], alongside: Resolver.standardPlugins)
  check("discover", try found.plugins.map(\.name) == ["shout"] && found.problems.count == 1 && ExternalPlugin(manifest: manifest).name == "shout")
  check("search path", ExternalPlugin.searchPath(environment: ["FERRY_PLUGIN_PATH": "/a:relative", "XDG_CONFIG_HOME": "/b"]).map(\.path).starts(with: ["/a", "/b/ferry/plugins"]))
  let external = try Resolver(plugins: Resolver.standardPlugins + found.plugins)
  let shouted = try await external.data(from: external.item(contentsOf: output), as: external.types.type(extension: "shout"))
  check("command", text(shouted.value).contains("FN:OLD OAK") && shouted.report[.dropped, .unknown] != nil)
}

await section("drag and drop") {
  let list = DropList(["A", "B", "C", "D"].map { Geocache(name: $0) }, resolver: resolver), done = DropList<Geocache>(resolver: .standard)
  var changes = 0
  (done.onChange, done.allowsLossyMoves, done.options, list.makeItem) = ({ changes += 1 }, false, TransferOptions(), { ItemProvider($0, suggestedName: $0.name) })
  _ = await list.drop(list.beginDrag([list.entries[0].id])!, at: 2)?.results
  check("reorder", list.values.map(\.name) == ["B", "A", "C", "D"] && list.entries[0].loadingName == nil)
  let session: ItemDragSession = list.beginDrag([list.entries[0].id], allowsMove: true)!, proposal = done.proposal(for: session, at: 0)
  session.add(list.dragItem(for: list.entries[1].id)!)
  check("proposal", word(proposal.operation) == "move" && word(proposal.intent) == "at 0" && proposal.isAccepted && proposal == ProposedDrop(.move, intent: .insertAt(0), mayLose: []))
  check("session", session.isLocal && session.allowsMove && session.items[0].localObject is RowID && session.canLoad(Contact.self, using: resolver) && session.mayLose(loading: Geocache.self, using: resolver) == [])
  let drop: Drop? = done.drop(session, at: 0), results = await drop?.results
  drop?.cancel()
  check("move", results?.map(word) == ["1 rows", "1 rows"] && done.values.map(\.name) == ["B", "A"] && list.values.map(\.name) == ["C", "D"] && session.hasEnded && changes > 0)
  let row: RowID = done.insert(Geocache(name: "E"), at: 0)
  done.update(row, to: Geocache(name: "F")); done.remove(done.entries[1].id)
  check("editing", done.entries.map(\.value?.name) == ["F", "A"])
  let outside = ItemDragSession(external: [bytes("Old Oak\n47.60205, -122.324267", .utf8PlainText)])
  check("external", try await outside.loadAll(Gist.self, using: resolver).value.map(\.coordinate) == [oak] && DropPolicy.standard.operation(for: outside) == .copy)
  done.policy = DropPolicy { $0.localContext as? Int == 1 ? .forbidden : .copy }
  let own = ItemDragSession(items: [DragItem(ItemProvider(Geocache(name: "G")), localObject: 7)], allowsMove: false, localContext: 1)
  check("policy", done.drop(own) == nil && own.items[0].provider.types.contains(.geocache))
  own.end()
}

try? FileManager.default.removeItem(at: scratch)
print("\(passed) passed, \(failed) failed")
exit(failed == 0 ? 0 : 1)
