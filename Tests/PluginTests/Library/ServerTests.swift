import Dispatch
import Testing

/// What a server asks of the library, with many clients at once.
struct ServerTests {
  private static let card: String = "BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Ana Ruiz\r\nTEL:555 0100\r\nEND:VCARD\r\n"

  private func book(of count: Int) -> Data { Data(String(repeating: Self.card, count: count).utf8) }

  @Test(.timeLimit(.minutes(5))) func stalledTransfersHoldUpNoOther() async throws {
    let count = 2000
    let (arrivals, arrived) = AsyncStream<Void>.makeStream()
    let gate = DispatchSemaphore(value: 0)
    let stalling = try item(Self.card).filter(Contact.self) { _ in
      arrived.yield()
      gate.wait()
      return true
    }
    let stalled = (0..<count).map { _ in Task { try await resolver.loadAll(Contact.self, from: stalling).value.count } }
    for await _ in arrivals.prefix(count) {}

    #expect(try await resolver.load(Contact.self, from: item(Self.card)).value.formattedName == "Ana Ruiz")
    await withCheckedContinuation { done in DispatchQueue.global().async { done.resume() } }

    for _ in stalled { gate.signal() }
    var total = 0
    for task in stalled { total += try await task.value }
    #expect(total == count)
  }

  @Test(.timeLimit(.minutes(5))) func tasksThatStreamCanConvertEachRecord() async throws {
    let book = try resolver.item(data: book(of: 200))
    let texts = try await withThrowingTaskGroup(of: Data?.self) { group in
      for _ in 0..<300 {
        group.addTask {
          for try await contact in resolver.stream(Contact.self, from: book) {
            return try await resolver.data(from: ItemProvider(contact), as: .jCard).value
          }
          return nil
        }
      }
      return try await group.reduce(into: []) { $0.append($1) }
    }
    #expect(texts.count { $0?.text.contains("Ana Ruiz") == true } == 300)
  }

  @Test func theStackSufficesForARaisedDepth() async throws {
    let depth = 3000
    let nested = String(repeating: "[", count: depth - 10) + String(repeating: "]", count: depth - 10)
    let text = #"{"type":"Feature","geometry":{"type":"Point","coordinates":[2,1]},"deep":\#(nested)}"#
    let options = TransferOptions(limits: [.depth: depth])
    #expect(try await resolver.data(from: item(text), as: .gpx, options: options).report.recordsWritten == 1)
  }

  @Test(arguments: [("application/json", "application/vcard+json"), ("application/xml", nil), ("text/*", "text/vcard")])
  func aSpecialTypeAnswersForItsSyntax(header: String, expected: String?) throws {
    let type = resolver.bestType(for: try resolver.item(data: book(of: 2)), accepting: header)
    #expect(type?.preferredMIMEType.prefix { $0 != ";" } == expected?[...])
  }

  @Test func placesAnswerForXML() throws {
    let type = resolver.bestType(for: try item(gpx(#"<wpt lat="1" lon="2"/>"#)), accepting: "application/xml")
    #expect(type?.conforms(to: .gpx) == true)
  }

  @Test func aTypeThatMayFailDoesNotWin() throws {
    let header = "application/gpx+xml, text/csv;q=0.1"
    let type = resolver.bestType(for: try resolver.item(data: book(of: 1000)), accepting: header)
    #expect(type?.conforms(to: .commaSeparatedText) == true)
  }

  @Test func negotiationReadsFewOfManyRecords() throws {
    let type = ContentType("org.example.counted", conformingTo: [.data])
    let readCount = Locked(0)
    let plugin = AdHocPlugin { registry in
      registry.add(
        Reader<Contact>(type, keeps: .everything) { _, _, emit in
          for _ in 0..<1000 {
            readCount.withLock { $0 += 1 }
            try emit(Contact(formattedName: "Ana"))
          }
        })
    }
    let resolver = try Resolver(plugins: Resolver.standardPlugins + [plugin])
    let best = resolver.bestType(for: ItemProvider(data: Data([1]), type: type), accepting: "text/vcard, */*;q=0.8")
    #expect(best?.conforms(to: .vCard) == true)
    #expect(readCount.withLock(\.self) < 1000)
  }

  @Test func bytesThatPassThroughKeepTheirCharset() async throws {
    let latin = Data(Self.card.replacing("Ruiz", with: "M?ller").utf8.map { $0 == UInt8(ascii: "?") ? 0xFC : $0 })
    let upload = try await resolver.item(bytes: chunks(latin), mimeType: "text/vcard; charset=iso-8859-1")
    let type = try #require(resolver.bestType(for: upload, accepting: "text/vcard"))
    #expect(
      type.preferredMIMEType.contains("charset=iso-8859-1") || type.preferredMIMEType.contains("charset=windows-1252"))
    #expect(try await resolver.data(from: upload, as: type).value == latin)
  }

  @Test func aLoadsOwnStreamSizeCounts() async throws {
    let upload = try await resolver.item(bytes: chunks(book(of: 2000)))
    let options = TransferOptions(limits: [.streamSize: 1000])
    let error = await #expect(throws: TransferError.self) {
      try await resolver.loadAll(Contact.self, from: upload, options: options)
    }
    #expect(error?.code == .limitExceeded)
  }

  private func chunks(_ data: Data) -> AsyncStream<Data> {
    AsyncStream { stream in
      stream.yield(data)
      stream.finish()
    }
  }
}
