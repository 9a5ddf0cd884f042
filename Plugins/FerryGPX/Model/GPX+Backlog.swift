@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXML

extension GPX {
  /// Records that must wait for the end of the input. Waypoints, of which there may be millions, wait on disk.
  @_spi(Plugins) public final class Backlog {
    private enum Storage {
      case spooled(Range<Int>)
      indirect case kept(Record)
    }

    private var entries: [(storage: Storage, location: Location)] = []
    private let spool: Spool = Spool()
    private var packer: Markup.Packer = Markup.Packer()

    /// Makes an empty backlog.
    public init() {}

    /// How many records there are.
    public var count: Int { entries.count }

    /// Adds a record at the end, with the place in the input that later reports on it should name.
    public func append(_ record: Record, from location: Location) throws {
      guard case .waypoint(let point) = record, !point.hasExtras else {
        return entries.append((.kept(record), location))
      }
      let start = spool.count
      try spool.write(packed(point))
      entries.append((.spooled(start..<spool.count), location))
    }

    /// The record that was added after `index` others.
    public func record(at index: Int) throws -> (record: Record, location: Location) {
      let (storage, location) = entries[index]
      switch storage {
      case .kept(let record): return (record, location)
      case .spooled(let range): return (.waypoint(try unpacked(Data(spool.bytes(in: range)))), location)
      }
    }

    private func packed(_ point: Point) -> [UInt8] {
      var bytes: [UInt8] = []
      for number in [point.latitude, point.longitude, point.elevation] { bytes.pack(number?.description) }
      bytes.pack(point.time?.description)
      bytes.pack(point.content.entries.count)
      for entry in point.content.entries {
        bytes.append(entry.field.rawValue)
        bytes.pack(entry.value)
      }
      bytes.pack(point.links.count)
      for link in point.links {
        for text in [link.address, link.text, link.mimeType] { bytes.pack(text) }
      }
      let (structure, text) = packer.pack(point.extensions)
      bytes.pack(structure)
      return bytes + text
    }

    private func unpacked(_ data: Data) throws -> Point {
      var reader = BinaryReader(data, byteOrder: .littleEndian)
      var point = Point()
      point.latitude = try reader.text().map(Number.init(spelling:))
      point.longitude = try reader.text().map(Number.init(spelling:))
      point.elevation = try reader.text().map(Number.init(spelling:))
      point.time = try reader.text().map(Time.init(spelling:))
      for _ in 0..<(try reader.read(Int.self)) {
        let field = Field(rawValue: try reader.read(UInt8.self))
        let value = try reader.text()
        if let field { point.content[field] = value }
      }
      for _ in 0..<(try reader.read(Int.self)) {
        point.links.append(try Link(reader.text() ?? "", text: reader.text(), mimeType: reader.text()))
      }
      let structure = try reader.read(Int.self)
      point.extensions = packer.unpack(structure: structure, text: Data(try reader.readBytes(reader.remainingCount)))
      return point
    }
  }
}

extension GPX.Point {
  /// Whether it has what GPX does not define, which is too rare to be worth packing.
  fileprivate var hasExtras: Bool { content.extras != Extras() || links.contains { $0.extras != Extras() } }
}

/// The length that stands for no text at all.
private let absent: Int = -1

extension [UInt8] {
  fileprivate mutating func pack(_ number: Int) {
    Swift.withUnsafeBytes(of: number.littleEndian) { self += $0 }
  }

  fileprivate mutating func pack(_ text: String?) {
    pack(text?.utf8.count ?? absent)
    self += (text ?? "").utf8
  }
}

extension BinaryReader {
  fileprivate mutating func text() throws -> String? {
    let length = try read(Int.self)
    return length == absent ? nil : String(decoding: try readBytes(length), as: UTF8.self)
  }
}
