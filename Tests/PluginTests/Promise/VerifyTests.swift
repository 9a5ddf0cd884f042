import FerryExternal
import FerryTesting
import Testing

/// Verifying catches a plugin or a manifest that does not keep what it claims.
struct VerifyTests {
  private static let notes: ContentType = ContentType("test.notes", conformingTo: [.data], extensions: ["notes"])
  private let gists: [Gist] = [Gist(name: "Oak", summary: "old"), Gist(name: "Elm", summary: "tall")]

  private var verifying: TransferOptions {
    var options = TransferOptions(rewrites: true)
    options.verifies = true
    return options
  }

  /// Writes the gists through a writer that claims their names and summaries.
  private func verify(spelling spell: @escaping @Sendable (Gist, HandlerContext) -> String) async throws
    -> TransferReport
  {
    let plugin = AdHocPlugin { registry in
      registry.add(
        Writer<Gist>(Self.notes, keeps: [.name, .summary]) { sink, context in
          RecordSink { try sink.write(spell($0, context)) }
        })
      registry.add(
        Reader<Gist>(Self.notes, keeps: [.name, .summary]) { source, context, emit in
          try source.forEachLine(context) { line in
            let parts = line.split(separator: "|").map(String.init)
            try emit(Gist(name: parts.first, summary: parts.dropFirst().first))
          }
        })
    }
    let items = gists.map { ItemProvider($0) }
    return try await Resolver(plugins: [plugin]).data(from: items, as: Self.notes, options: verifying).report
  }

  private func lie(in spell: @escaping @Sendable (Gist, HandlerContext) -> String) async -> RecordComparison? {
    let error = await #expect(throws: TransferError.self) { try await verify(spelling: spell) }
    #expect(error?.code == .verificationFailed)
    return error?.differences
  }

  @Test func passesAnHonestWriter() async throws {
    let report = try await verify { gist, _ in "\(gist.name ?? "")|\(gist.summary ?? "")\n" }
    #expect(report.verified?.records == 2)
  }

  @Test func passesALossThatIsReported() async throws {
    let report = try await verify { gist, context in
      context.report(.dropped, .summary, "")
      return "\(gist.name ?? "")\n"
    }
    #expect(report.brief == ["dropped summary 2"])
  }

  @Test func catchesADroppedAndAChangedValue() async {
    let dropped = await lie { gist, _ in "\(gist.name ?? "")\n" }
    #expect(dropped?.changed.flatMap(\.differences).map(\.kind) == [.missing, .missing])
    let changed = await lie { gist, _ in "\(gist.name ?? "")|\(gist.summary?.prefix(3) ?? "")\n" }
    #expect(changed?.changed.map(\.name) == ["Elm"])
  }

  @Test func catchesALossThatIsReportedForTooFewRecords() async {
    let found = await lie { gist, context in
      if gist.name == "Oak" { context.report(.dropped, .summary, "") }
      return "\(gist.name ?? "")\n"
    }
    #expect(found?.changed.count == 1)
  }

  @Test func catchesAMissingAndAnInventedRecord() async {
    #expect(await lie { gist, _ in gist.name == "Oak" ? "Oak|old\n" : "" }?.missing.map(\.name) == ["Elm"])
    #expect(await lie { gist, _ in "\(gist.name ?? "")|\(gist.summary ?? "")\nAsh\n" }?.added.count == 2)
  }

  @Test func catchesAnInventedRecordBesideAnApproximation() async {
    let found = await lie { gist, context in
      guard gist.name == "Elm" else { return "Oak|old\n" }
      context.report(.approximated, .summary, "it was cut")
      return "Elm|tal\nAsh\n"
    }
    #expect(found?.added.map(\.name) == ["Ash"])
  }

  @Test func catchesAManifestThatLies() async throws {
    let scratch = try Scratch()
    let manifest = """
      {"formatVersion": 1, "name": "thin", "types": [{"identifier": "test.thin", "conformsTo": ["public.vcard"]}],
       "converters": [{"from": "public.vcard", "to": "test.thin", "keeps": "everything", "command": ["grep", "-v", "TEL"]}]}
      """
    let plugin = try ExternalPlugin(manifest: scratch.write(manifest, to: "thin.json"))
    let resolver = try Resolver(plugins: Resolver.standardPlugins + [plugin])
    let card = try item("BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Ada\r\nTEL:123\r\nEND:VCARD\r\n")
    let error = await #expect(throws: TransferError.self) {
      try await resolver.data(from: card, as: ContentType("test.thin"), options: verifying)
    }
    #expect(error?.differences?.changed.flatMap(\.differences).map(\.kind) == [.missing])
  }

  @Test func saysWhenAWritersClaimsCannotBeChecked() {
    let plugin = AdHocPlugin { $0.add(Writer<Gist>(Self.notes, keeps: .everything) { _ in Data("constant".utf8) }) }
    let findings = plugin.check(samples: gists)
    #expect(findings.contains { $0.promise == .coverage && $0.message.contains("could not be checked") })
  }

  @Test func reportsWhatFittingHasChanged() async throws {
    let writer = Writer<Gist>(Self.notes, keeps: Fidelity([.name, .summary]).risking(.name, .summary)) { _, context in
      RecordSink { gist in
        context.reportChanges(from: gist, to: Gist(name: gist.name?.uppercased())) { _ in "it is a test" }
      }
    }
    let resolver = try Resolver(plugins: [AdHocPlugin { $0.add(writer) }])
    let report = try await resolver.data(from: ItemProvider(gists[0]), as: Self.notes).report
    #expect(Set(report.brief) == ["approximated name 1", "dropped summary 1"])
  }
}
