@_spi(Plugins) import FerryZipKit
import Testing

struct ArchiveTests {
  @Test func writesSeveralEntriesAtOnce() async throws {
    let archive = try writing { sink in
      let zip = ZipWriter(sink)
      let first = try zip.entry(named: "a.txt")
      let second = try zip.entry(named: "ü/b.txt")
      for digit in 1...9 {
        try first.write("\(digit)")
        try second.write("b")
      }
      try second.close()
      #expect(throws: TransferError.self) { try zip.finish() }
      try first.close()
      #expect(throws: TransferError.self) { try zip.entry(named: "a.txt") }
      #expect(zip.checksum(ofEntryNamed: "a.txt") == 0xCBF4_3926)
      try zip.finish()
    }
    let entries = try await reading(archive) { source, context in
      let zip = try ZipReader(source, context)
      return try zip.entries.map { "\($0.name) \(try zip.source(of: $0).readAll(context).text)" }
    }
    #expect(entries.value == ["ü/b.txt bbbbbbbbb", "a.txt 123456789"])
  }

  @Test func unpacksWhatItGzips() async throws {
    let packed = try writing { sink in
      let gzip = try sink.compressingGzip()
      try gzip.write("Old Oak")
      try gzip.close()
    }
    let unpacked = try await reading(packed + packed) { try $0.decompressingGzip($1).readAll($1) }
    #expect(unpacked.value.text == "Old OakOld Oak")
  }
}
