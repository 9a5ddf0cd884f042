import Foundation
import Testing

struct KeyedArchiveTests {
  private func archived(_ root: Any) throws -> ItemProvider {
    ItemProvider(
      data: try NSKeyedArchiver.archivedData(withRootObject: root, requiringSecureCoding: false), type: .geocache)
  }

  private func unarchived(_ caches: [Geocache]) async throws -> Any? {
    let classes: [AnyClass] = [NSDictionary.self, NSArray.self, NSString.self, NSNumber.self, NSData.self]
    return try await NSKeyedUnarchiver.unarchivedObject(
      ofClasses: classes, from: convert(ItemProvider(caches), to: .geocache).data)
  }

  private static var oak: [String: Any] { ["name": "Oak", "summary": "Oak", "latitude": 1.5, "longitude": -2] }

  @Test func foundationReadsTheFiveKeys() async throws {
    var cache = Geocache.full
    cache.name = "Möwe 🦉"
    let root = try #require(try await unarchived([cache]) as? [String: Any])
    #expect(
      root["name"] as? String == "Möwe 🦉" && root["summary"] as? String == "By the <river>"
        && root["image"] as? Data == Geocache.png)
    #expect(
      root["latitude"] as? Double == 47.60205 && root["longitude"] as? Double == -122.324267
        && root["ferryFormatVersion"] as? Int == 1)
    #expect(
      try await (unarchived([cache, Geocache(name: "B")]) as? [[String: Any]])?.map { $0["summary"] as? String } == [
        "By the <river>", "Unknown",
      ])
  }

  @Test func readsWhatFoundationWrites() async throws {
    let other = Self.oak.merging([
      "image": NSMutableData(data: Geocache.png), "name": NSMutableString(string: "Elm"), "stars": 5,
    ]) { $1 }
    let loaded = try await caches(archived([Self.oak, other]))
    let position = Coordinate(latitude: 1.5, longitude: -2)
    #expect(
      loaded.value == [
        Geocache(name: "Oak", summary: "Oak", coordinate: position),
        Geocache(name: "Elm", summary: "Oak", coordinate: position, image: Geocache.png),
      ])
    #expect(loaded.report.brief == ["dropped archive.extras 1"])
  }

  @Test func tellsAPlaceholderFromARealZero() async throws {
    let both = [
      Geocache(name: ""),
      Geocache(name: "Unknown", summary: "Unknown", coordinate: Coordinate(latitude: 0, longitude: 0)),
    ]
    let (_, data, losses) = try await convert(ItemProvider(both), to: .geocache)
    #expect(try await caches(resolver.item(data: data)).value == both)
    #expect(losses == ["invented coordinate 1", "invented name 1", "invented summary 1"])
  }

  @Test func opensFormatVersion1() async throws {
    #expect(try await caches(item(fixture: "stored/version-1.geocache")).value == [.full, Geocache(name: "Bare")])
  }

  @Test func keepsACacheWhosePositionIsImpossible() async throws {
    let loaded = try await caches(archived([Self.oak, Self.oak.merging(["latitude": 91]) { $1 }]))
    #expect(
      loaded.value.map { $0.coordinate == nil } == [false, true] && loaded.report.brief == ["dropped coordinate 1"])
  }

  @Test func saysWhatIsWrong() async throws {
    for (change, message) in [
      (["latitude": "north"], "'latitude' is not a number"),
      (["ferryFormatVersion": 2], "the archive has format version 2; a newer Ferry is needed to open it"),
    ] as [([String: Any], String)] {
      let source = try archived(Self.oak.merging(change) { $1 })
      #expect(await failure { try await caches(source) } == "record 1: " + message)
    }
  }

  @Test func survivesEveryOneBitChangeAndEveryCut() async throws {
    let sound = try Data(contentsOf: fixture("geo/with-image.geocache"))
    var damaged = sound.indices.map { sound.prefix($0) }
    for bit in 0..<sound.count * 8 {
      damaged.append(sound)
      damaged[damaged.count - 1][bit / 8] ^= 1 << (bit % 8)
    }
    var refused = 0
    for data in damaged {
      do {
        _ = try await caches(ItemProvider(data: data, type: .geocache))
      } catch let error as TransferError where error.code == .malformed {
        refused += 1
      }
    }
    #expect(refused > sound.count)
  }

  @Test func countsSharedObjectsEachTime() async throws {
    let shared = NSDictionary(dictionary: Self.oak)
    let source = try archived(NSArray(array: Array(repeating: shared, count: 100)))
    let error = await #expect(throws: TransferError.self) {
      try await resolver.loadAll(Geocache.self, from: source, options: TransferOptions(limits: [.archiveObjects: 1000]))
    }
    #expect(error?.code == .limitExceeded)
  }

  @Test func refusesAnArchiveThatContainsItself() async throws {
    // $objects is ["$null", {NS.objects: [UID 1]}], and the root is UID 1.
    let objects: [[UInt8]] = [
      [0xD2, 1, 2, 3, 4], [0x58] + "$objects".utf8, [0x54] + "$top".utf8, [0xA2, 5, 6], [0xD1, 7, 8],
      [0x55] + "$null".utf8, [0xD1, 9, 10],
      [0x54] + "root".utf8, [0x80, 1], [0x5A] + "NS.objects".utf8, [0xA1, 8],
    ]
    let offsets = objects.indices.map { UInt8(8 + objects[..<$0].joined().count) }
    let trailer: [UInt8] =
      [1, 1] + [UInt8(objects.count), 0, UInt8(8 + objects.joined().count)].flatMap { [0, 0, 0, 0, 0, 0, 0, $0] }
    let data = Data(Array("bplist00".utf8) + objects.joined() + offsets + [0, 0, 0, 0, 0, 0] + trailer)
    #expect(
      await failure { try await caches(ItemProvider(data: data, type: .geocache)) }
        == "record 1: the archive holds no geocache: 'name' is missing")
  }
}
