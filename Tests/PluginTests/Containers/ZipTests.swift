@_spi(Plugins) import FerryZipKit
import Testing

/// An archive of these texts.
func archive(of entries: KeyValuePairs<String, String>) throws -> [UInt8] {
  var bytes: [UInt8] = []
  let sink = ByteSink(push: { bytes += $0 })
  let writer = ZipWriter(sink)
  for (name, text) in entries {
    let entry = try writer.entry(named: name)
    try entry.write(text)
    try entry.close()
  }
  try writer.finish()
  try sink.close()
  return bytes
}

struct ZipTests {
  /// By its definition, a bit at a time, so that zlib is not its own judge.
  private func crc32(of bytes: [UInt8]) -> UInt32 {
    let table = (0..<256 as Range<UInt32>).map { byte in
      (0..<8).reduce(byte) { sum, _ in sum & 1 == 1 ? sum >> 1 ^ 0xEDB8_8320 : sum >> 1 }
    }
    return ~bytes.reduce(UInt32.max) { table[Int(UInt8(truncatingIfNeeded: $0) ^ $1)] ^ $0 >> 8 }
  }

  private var cache: String { get throws { try Data(contentsOf: fixture("geo/corrected-coords.gpx")).text } }

  @Test func opensAQueryWhateverItsNamesAndOrder() async throws {
    let child = gpx("<wpt lat='1' lon='2'><name>PKZZ12A</name></wpt><wpt lat='1' lon='2'><name>PKZZ99Z</name></wpt>")
    let bytes = try archive(of: ["a": child, "__MACOSX/._x.gpx": "junk", "../../#.dat": cache, "readme.txt": "hello"])
      .replacing(Array("#.dat".utf8), with: [0x94] + ".dat".utf8)
    let loaded = try await caches(resolver.item(data: Data(bytes), fileName: "download"))
    #expect(loaded.value.map(\.name) == ["PKZZ99Z", "Lantern Riddle"] && loaded.value[1].children.count == 1)
    #expect(loaded.report.brief == ["skipped archive.extras 1"])
  }

  /// Each offset is into the entry's record in the directory.
  @Test(
    arguments: [
      (8, 1, "the entry is encrypted; unpack it with its password first"),
      (10, 4, "the entry uses compression method 12; only deflate is supported, so unpack it first"),
      (16, 1, "the entry does not match its size and checksum; the archive is damaged" + wayOut),
      (45, 64, "the archive's directory is damaged"),
    ] as [(Int, UInt8, String)])
  func namesTheEntryAtFault(offset: Int, mask: UInt8, message: String) async throws {
    var bytes = try archive(of: ["1.gpx": cache])
    bytes[try #require(bytes.firstRange(of: [0x50, 0x4B, 1, 2])).lowerBound + offset] ^= mask
    #expect(
      await failure { try await caches(resolver.item(data: Data(bytes), fileName: "q.zip")) } == "q.zip(1.gpx): "
        + message)
  }

  @Test func doesNotTakeOneQueryForAMerge() async throws {
    let children =
      "<name>Waypoints for Cache Listings Generated from Geocaching.com</name><time>2024-05-01T10:00:01Z</time>"
    let bytes = try archive(of: [
      "1.gpx": gpx("<name>North</name><time>2024-05-01T10:00:00Z</time><wpt lat='1' lon='2'/>", version: "1.0"),
      "1-wpts.gpx": gpx(children + "<wpt lat='3' lon='4'/>", version: "1.0"),
    ])
    #expect(try await convert(resolver.item(data: Data(bytes)), to: .gpx).losses == [])
  }

  @Test func skipsAnIndexAmongActivities() async throws {
    let bytes = try archive(of: ["index.csv": "Id,Sport\n1,Run\n2,Ride\n", "1.gpx": gpx("<wpt lat='1' lon='2'/>")])
    #expect(try await convert(resolver.item(data: Data(bytes)), to: .gpx).losses == ["skipped archive.extras 1"])
  }

  @Test func saysThatAQueryIsCutOff() async throws {
    let cut = Data(try archive(of: ["1.gpx": cache]).dropLast(100))
    #expect(
      await failure { try await caches(resolver.item(data: cut, fileName: "q.zip")) }
        == "q.zip: the archive has no directory after '1.gpx'; it may be an unfinished download" + wayOut)
  }

  @Test func indexesAGGZByTheByte() async throws {
    var big = Geocache.full
    big.listing?.description = String(repeating: "é", count: 1_200_000)
    let archive = try await ZipReader(Detector.Sample(convert(ItemProvider([big, big, .full]), to: .ggz).data))
    #expect(
      archive.entries.map(\.name) == [
        "data/caches1.gpx", "data/caches2.gpx", "index/com/garmin/geocaches/v0/index.xml",
      ])
    let files = try archive.entries.map { try archive.source(of: $0).peek(.max) }
    let sections = String(decoding: files[2], as: UTF8.self).split(separator: "<file>").dropFirst()
    for (file, (section, count)) in Swift.zip(files, Swift.zip(sections, [2, 1])) {
      func values(_ name: String) -> [Substring] {
        section.split(separator: "<\(name)>").dropFirst().map { $0.prefix { $0 != "<" } }
      }
      #expect(values("crc").map { UInt32($0, radix: 16) } == [crc32(of: file)])
      #expect(values("code").count == count)
      for (start, length) in Swift.zip(
        values("file_pos").compactMap { Int($0) }, values("file_len").compactMap { Int($0) })
      {
        let slice = file[start..<start + length]
        #expect(
          slice.starts(with: "<wpt ".utf8) && slice.suffix(6).elementsEqual("</wpt>".utf8)
            && slice.firstRange(of: Array("<wpt ".utf8))?.lowerBound == start)
      }
    }
  }

  @Test func wrapsAndUnwrapsGzip() async throws {
    func gzip(_ text: String) async throws -> Data {
      try await resolver.data(from: ItemProvider(text), as: .plainText, options: TransferOptions(envelope: .gzip)).value
    }
    let whole = try await gzip(String(cache.prefix(100))) + gzip(String(cache.dropFirst(100))) + [0, 0]
    let source = try resolver.item(data: whole, fileName: "ride.gpx.gz")
    #expect(source.types == [.gpx10] && source.suggestedName == "ride")
    #expect(try await caches(source).value.map(\.name) == ["Lantern Riddle"])
    #expect(
      await failure { try await caches(resolver.item(data: whole.dropLast(9), fileName: "a.gz")) }
        == "a.gz:3: the compressed data ends too soon; it may be an unfinished download" + wayOut)
  }
}
