@_spi(Plugins) import FerryKit
import Testing

struct BytesAndTextTests {
  @Test func readsNumbersInEitherOrder() throws {
    var reader = BinaryReader(Data([9, 1, 2, 0xFF, 0xFE, 3, 4, 5]).dropFirst(), byteOrder: .littleEndian)
    #expect(try reader.read(UInt16.self) == 0x0201)
    reader.byteOrder = .bigEndian
    #expect(try reader.read(Int16.self) == -2)
    #expect(try reader.readUnsigned(byteCount: 3) == 0x03_0405)
    #expect(reader.remainingCount == 0)
  }

  @Test(arguments: ["a", "ж", "住"])
  func aHeadingMayBeAsLongInEveryScript(letter: String) {
    #expect(HeadingWords(String(repeating: letter, count: 58) + " phone").words.last == "phone")
    #expect(HeadingWords(String(repeating: letter, count: 59) + " phone").words.isEmpty)
  }

  @Test(arguments: [-1, 3, Int.max, Int.min])
  func neverReadsOutsideTheData(count: Int) {
    var reader = BinaryReader(Data([1, 2]), byteOrder: .bigEndian)
    #expect(throws: TransferError.self) { try reader.at(count) }
    #expect(throws: TransferError.self) { try reader.readBytes(count) }
    #expect(throws: TransferError.self) { try reader.readUnsigned(byteCount: count) }
  }

  @Test(
    arguments: [
      ("1970-01-01T00:00:00Z", 0), ("2024-02-29T12:00:00.5+01:30", 1_709_202_600.5), ("1969-12-31T24:00:00", 0),
      ("2023-02-29T00:00:00Z", nil), ("2024-01-01 00:00:00", nil), ("2024-01-01T00:00:00+1", nil), ("", nil),
    ] as [(String, Double?)])
  func readsTimestamps(text: String, seconds: Double?) {
    #expect(Timestamp(text)?.date.timeIntervalSince1970 == seconds)
  }

  @Test(
    arguments: [
      ("1,5", "1.5"), ("1.234,5", "1234.5"), ("1 234", "1234"), ("-3.5E-4", "-0.00035"), ("١٢", "12"), ("1.2.3", nil),
      ("nan", nil), ("-", nil),
    ] as [(String, String?)])
  func mendsDecimals(text: String, expected: String?) { #expect(text.mendedDecimal == expected) }

  @Test(arguments: [
    (47.25, "47.25"), (-0.05, "-0.05"), (3, "3.0"), (0.001, "0.001"), (-999_999.999_999_9, "-999999.9999999"),
    (0.1 + 0.2, "0.30000000000000004"), (1.000_000_01, "1.00000001"), (1e6, "1000000.0"), (0.000_05, "0.00005"),
  ])
  func writesTheShortestDecimal(number: Double, expected: String) { #expect(number.decimalText == expected) }

  @Test(arguments: [1e2, 1e5, 1e7, 1e8])
  func writesDecimalsAsTheStandardLibraryDoes(divisor: Double) {
    let numbers = stride(from: -1_800_000_000, through: 1_800_000_000, by: 700_001).map { Double($0) / divisor }
    #expect(numbers.filter { $0.decimalText != $0.description } == [])
  }

  @Test(arguments: [
    ("a\r\nb\rc\n", ["a", "b", "c", ""]), ("a\u{85}b\u{2028}c\u{C}d", ["a", "b", "c", "d"]), ("", [""]),
    ("£5 – and more than a block of bytes\u{2029}…", ["£5 – and more than a block of bytes", "…"]),
  ])
  func partsLines(text: String, expected: [String]) { #expect(text.lines == expected) }

  @Test(arguments: [
    ("geo:1.50,2;u=35;crs=WGS84", "1.50 2 [\"u=35\"] -"), ("1.5;2.5", "1.5 2.5 [] -"),
    ("geo:0,0?q=1,2(Old+Oak)", "1 2 [] Old Oak"), ("geo:0,0?q=caf%C3%A9", "- - [] café"),
  ])
  func takesAGeoURIApart(text: String, expected: String) {
    let uri = GeoURI(text)
    let parts = [uri.position?.latitude, uri.position?.longitude, "\(uri.details)", uri.label]
    #expect(parts.map { $0 ?? "-" }.joined(separator: " ") == expected)
  }
}
