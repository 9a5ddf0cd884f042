@_spi(Plugins) import FerryExternal
import Testing

struct ExternalTests {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func manifest(_ command: String, name: String = "shout", extra: String = "") -> String {
    """
    {"formatVersion": 1, "name": "\(name)", "types": [{"identifier": "test.\(name)", "extensions": ["\(name)"]}],
     "converters": [{"from": "public.plain-text", "to": "test.\(name)", "keeps": ["name"], "command": \(command)\(extra)}]}
    """
  }

  private func run(_ command: String, extra: String = "") async throws -> Loaded<Data> {
    let plugin = try ExternalPlugin(manifest: scratch.write(manifest(command, extra: extra), to: "m.json"))
    let resolver = try Resolver(plugins: [TextPlugin(), plugin])
    return try await resolver.data(
      from: [ItemProvider(Gist(name: "a")), ItemProvider("b")], as: ContentType("test.shout"))
  }

  @Test func runsOnStandardStreamsAndAdmitsWhatItCannotSee() async throws {
    let loaded = try await run(#"["tr", "a-z", "A-Z"]"#)
    #expect(loaded.value.text == "A\n\nB\n")
    #expect(
      loaded.report[.dropped, .unknown]?.examples.map(\.detail) == [
        "public.plain-text -> test.shout (shout) promises to keep only name"
      ])
  }

  @Test func runsAScriptBesideTheManifestOnFilesWithoutAShell() async throws {
    let script = try scratch.write("#!/bin/sh\necho \"${1##*/} ${2##*/} $3\" >\"${2#--out=}\"\n", to: "s.sh")
    try FileManager.default.setAttributes([.posixPermissions: 0o755], ofItemAtPath: script.path)
    #expect(
      try await run(#"["/bin/sh", "\#(script.path)", "{input}", "--out={output}", "$HOME;*"]"#).value.text
        == "input.txt output.shout $HOME;*\n")
    try FileManager.default.createSymbolicLink(atPath: scratch["copy"].path, withDestinationPath: "/bin/cat")
    #expect(try await run(#"["./copy"]"#).value.text == "a\n\nb\n")
  }

  @Test(arguments: [
    (#"["no-such-program"]"#, "", "cannot run 'no-such-program'; it is not installed, or not on the PATH"),
    (
      #"["sh", "-c", "echo bad >&2; echo worse >&2; exit 3"]"#, "",
      "'sh' failed with exit status 3; it said: bad / worse"
    ),
    (#"["sh", "-c", "kill -TERM $$"]"#, "", "'sh' was killed by signal 15"),
    (#"["true", "{output}"]"#, "", "'true' wrote nothing"),
    (#"["mkfifo", "{output}"]"#, "", "'mkfifo' wrote nothing"),
    (
      #"["sleep", "600"]"#, #", "timeout": 0.05"#,
      "'sleep' was stopped after 0.05 seconds; if it needs longer, raise \"timeout\" in its manifest"
    ),
  ])
  func explainsAFailure(command: String, extra: String, message: String) async {
    #expect(await failure { try await run(command, extra: extra) } == message)
  }

  /// The command passes on only the lines that match a pattern.
  private func filtering(_ pattern: String) async throws -> Loaded<Data> {
    let text = """
      {"formatVersion": 1, "name": "sieve", "types": [{"identifier": "test.sieved", "conformsTo": ["com.topografix.gpx"]}],
       "converters": [{"from": "com.topografix.gpx", "to": "test.sieved", "keeps": ["name"], "command": ["grep", "\(pattern)"]}]}
      """
    let plugin = try ExternalPlugin(manifest: scratch.write(text, to: "m.json"))
    let source = gpx("\n<wpt lat='1' lon='2'/>\n<wpt lat='3' lon='4'/>\n")
    return try await Resolver(plugins: [GPXPlugin(), plugin])
      .data(from: ItemProvider(data: Data(source.utf8), type: .gpx), as: ContentType("test.sieved"))
  }

  @Test func countsTheRecordsThatACommandLeavesOut() async throws {
    #expect(try await filtering("gpx\\\\|lat='1'").report[.skipped, .record]?.count == 1)
    #expect(await failure { try await filtering("gpx") } == "'sieve' was given 2 records, and its output holds 0")
  }

  @Test func stopsTheCommandAndRemovesItsFilesOnCancellation() async throws {
    let task = Task { try await run(#"["sh", "-c", "echo $$ $0 >\#(scratch["started"].path); sleep 600", "{input}"]"#) }
    while (try? scratch.read("started"))?.hasSuffix("\n") != true { try await Task.sleep(for: .milliseconds(5)) }
    task.cancel()
    await #expect(throws: CancellationError.self) { try await task.value }
    let words = try scratch.read("started").split(whereSeparator: \.isWhitespace)
    #expect(["/proc/\(words[0])", String(words[1])].map(FileManager.default.fileExists) == [false, false])
  }

  @Test func leavesOutOnlyTheBadManifests() throws {
    let files = [
      "a": manifest(#"["cat"]"#, name: "a").replacing("public.plain-text", with: "test.good"), "b": "{",
      "c": manifest("[]"),
      "d": manifest(#"["cat"]"#).replacing(": 1,", with: ": 2,"),
      "e": manifest(#"["cat"]"#).replacing("public.plain-text", with: "txt"),
      "f": manifest(#"["cat"]"#, name: "core"), "good": manifest(#"["cat"]"#, name: "good"), "h": manifest("7"),
    ]
    for (name, text) in files { try scratch.write(text, to: "\(name).json") }
    let found = ExternalPlugin.discover(in: [scratch.url, scratch["absent"]], alongside: Resolver.standardPlugins)
    #expect(found.plugins.map(\.name) == ["good", "a"])
    let problems = found.problems.map { $0.description.replacing(scratch.url.path + "/", with: "") }.sorted()
    #expect(problems[0] == "b.json:1: cannot read the manifest: it ends too soon")
    #expect(
      problems.dropFirst() == [
        "c.json: 'converters[0].command' names no program",
        "d.json: the manifest has format version 2; this Ferry reads version 1",
        "e.json: no type has the identifier 'txt'; declare it under \"types\"", "f.json: two plugins are named 'core'",
        "h.json: cannot read the manifest: 'converters[0].command' is not an array",
      ])
  }

  @Test func neverSearchesTheCurrentFolder() {
    let folders = ExternalPlugin.searchPath(environment: [
      "FERRY_PLUGIN_PATH": ":/a:.:b", "XDG_CONFIG_HOME": "c", "HOME": "/h",
    ])
    #expect(folders.map(\.path) == ["/a", "/h/.config/ferry/plugins"])
  }

  @Test func opensFormatVersion1() throws {
    let resolver = try Resolver(
      plugins: Resolver.standardPlugins + [ExternalPlugin(manifest: fixture("stored/version-1.json"))])
    let kml = try #require(resolver.types.type(named: "kml"))
    #expect(
      resolver.routes(from: .vCard, to: kml).first?.steps.last?.description
        == "com.topografix.gpx -> com.google.earth.kml")
  }

  @Test func givesACommandTheMendedFile() async throws {
    let text = manifest(#"["cat"]"#).replacing("public.plain-text", with: "com.topografix.gpx")
    let resolver = try Resolver(plugins: [GPXPlugin(), ExternalPlugin(manifest: scratch.write(text, to: "m.json"))])
    let source = try item(gpx(#"<wpt lat="47,5" lon="8,5"/>"#))
    let loaded = try await resolver.data(
      from: source, as: ContentType("test.shout"), options: TransferOptions(rewrites: true))
    #expect(loaded.value.text.body == #"<wpt lat="47.5" lon="8.5"/>"#)
    #expect(loaded.report.brief == ["dropped unknown 1", "repaired gpx.values 2"] && loaded.report.recordsRead == 1)
    #expect(resolver.routes(from: .gpx, to: ContentType("test.shout")).first?.steps == loaded.report.steps)
  }

  @Test(arguments: [("Oak,1.5,2.5", "test.shout"), ("<a></a>", "test.shout"), (gpx(""), "dev.ferry.gpx-1.1")])
  func knowsItsTypeByTheExtensionUnlessAnotherFormatShows(content: String, identifier: String) throws {
    let plugin = try ExternalPlugin(manifest: scratch.write(manifest(#"["cat"]"#), to: "m.json"))
    let types = try Resolver(plugins: [GPXPlugin(), plugin]).types
    #expect(types.type(of: Data(content.utf8), fileName: "a.shout").identifier == identifier)
  }

  @Test func aManifestWinsOverABundledFormat() throws {
    try scratch.write(manifest(#"["cat"]"#, name: "vcf"), to: "M.JSON")
    let found = ExternalPlugin.discover(in: [scratch.url], alongside: Resolver.standardPlugins)
    let types = try Resolver(plugins: Resolver.standardPlugins + found.plugins).types
    #expect(types.type(extension: "vcf").identifier == "test.vcf")
  }
}
