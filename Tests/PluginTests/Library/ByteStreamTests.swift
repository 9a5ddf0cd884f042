@_spi(Plugins) import FerryZipKit
import Testing

struct ByteStreamTests {
  struct Broken: Error {}

  /// A GPX file that is made as it is asked for, a thousand waypoints to a chunk.
  final class Upload: AsyncSequence, Sendable {
    struct AsyncIterator: AsyncIteratorProtocol {
      let upload: Upload

      func next() async throws -> Data? {
        let number = upload.chunksMade.withLock { count in
          count += 1
          return count
        }
        if number == upload.failingAt { throw Broken() }
        if number == upload.stallingAt { try await Task.sleep(for: .seconds(3600)) }
        switch number {
        case 1: return Data("<gpx version='1.1' xmlns='http://www.topografix.com/GPX/1/1'>\n".utf8)
        case ..<upload.chunkCount:
          return Data(String(repeating: "<wpt lat='1' lon='2'><name>a b</name></wpt>\n", count: 1000).utf8)
        case upload.chunkCount: return Data("</gpx>".utf8)
        default: return nil
        }
      }
    }

    let chunksMade: Locked<Int> = Locked(0)
    let chunkCount: Int
    let failingAt: Int?
    let stallingAt: Int?

    init(chunks: Int, failingAt: Int? = nil, stallingAt: Int? = nil) {
      chunkCount = chunks
      self.failingAt = failingAt
      self.stallingAt = stallingAt
    }

    func makeAsyncIterator() -> AsyncIterator { AsyncIterator(upload: self) }
  }

  @Test func streamsTheSameBytesAsAWholeLoadAndThenReports() async throws {
    let stream = try await resolver.bytes(from: resolver.item(bytes: Upload(chunks: 6)), as: .gpx10)
    var data = Data()
    for try await chunk in stream { data += chunk }
    #expect(try await data == resolver.data(from: resolver.item(bytes: Upload(chunks: 6)), as: .gpx10).value)
    #expect(stream.report?.recordsWritten == 4000)
  }

  @Test(arguments: [ContentType.gpx, .vCard, .plainText])
  func readsNoFurtherThanAConsumerThatStopsEarly(type: ContentType) async throws {
    let upload = Upload(chunks: 1_000_000)
    let item = try await resolver.item(bytes: upload).filter(GPX.Point.self) { $0.name != nil }
    for try await chunk in resolver.bytes(from: item, as: type) where !chunk.isEmpty { break }
    #expect(upload.chunksMade.withLock(\.self) < 200)
  }

  @Test func namesTheItemWhoseProducerFails() async throws {
    let item = try await resolver.item(bytes: Upload(chunks: 20, failingAt: 10), fileName: "ride.gpx")
    let stream = resolver.bytes(from: item, as: .vCard)
    let error = await #expect(throws: TransferError.self) { for try await _ in stream {} }
    #expect(error?.underlying is Broken)
    #expect(error?.location.file == "ride.gpx")
    #expect(stream.report == nil)
  }

  @Test func cancelsWhileTheProducerStalls() async throws {
    let upload = Upload(chunks: 20, stallingAt: 5)
    let item = try await resolver.item(bytes: upload)
    let task = Task { try await resolver.data(from: item, as: .vCard) }
    while upload.chunksMade.withLock(\.self) < 5 { await Task.yield() }
    task.cancel()
    await #expect(throws: CancellationError.self) { try await task.value }
  }

  @Test func isReadOnceAndWithinItsLimit() async throws {
    let item = try await resolver.item(bytes: Upload(chunks: 3))
    #expect(resolver.availableTypes(for: item).contains(.vCard))
    #expect(try await resolver.loadAll(GPX.Point.self, from: item).value.count == 1000)
    #expect(await failure { try await convert(item, to: .gpx) }?.hasPrefix("the stream has been read already") == true)
    let long = try await resolver.item(
      bytes: Upload(chunks: 99), options: TransferOptions(limits: [.streamSize: 200_000]))
    #expect(await failure { try await convert(long, to: .gpx) }?.hasSuffix("raise the limit 'stream-size'") == true)
  }

  @Test func detectsAnArchiveThatComesByteByByte() async throws {
    let data = try Data(contentsOf: fixture("golden/query.zip"))
    let bytes = AsyncStream<UInt8> { continuation in
      for byte in data { continuation.yield(byte) }
      continuation.finish()
    }
    #expect(try await caches(resolver.item(bytes: bytes)).value == caches(resolver.item(data: data)).value)
  }

  @Test func loadsWithoutATask() throws {
    let file = ItemProvider(contentsOf: fixture("golden/walk.gpx"), type: .gpx)
    #expect(try resolver.blocking.load(GPX.Document.self, from: file).value.tracks.count == 1)
    #expect(try resolver.blocking.data(from: ItemProvider("é"), as: .plainText).value.text == "é")
    var lazy = ItemProvider()
    lazy.offer(String.self) { "late" }
    let error = #expect(throws: TransferError.self) { try resolver.blocking.loadAll(String.self, from: lazy) }
    #expect(error?.description == "String is loaded asynchronously; await the load")
  }

  @Test func codesReportsAndTypes() async throws {
    let report = try await resolver.data(from: item(fixture: "golden/walk.gpx"), as: .vCard).report
    #expect(try JSONDecoder().decode(TransferReport.self, from: JSONEncoder().encode(report)) == report)
    let released =
      #"{"route":["a -> b"],"read":3,"written":2,"losses":[{"kind":"dropped","facet":"name","count":1,"examples":["x"]}]}"#
    #expect(try JSONDecoder().decode(TransferReport.self, from: Data(released.utf8)).brief == ["dropped name 1"])
    let types = try JSONEncoder().encode([ContentType.png, .gpx11])
    #expect(types.text == #"["public.png","dev.ferry.gpx-1.1"]"#)
    #expect(try JSONDecoder(types: resolver.types).decode([ContentType].self, from: types)[1].conforms(to: .xml))
  }
}
