import FerryStandard

/// Filters a million waypoints from a stream to a stream, for Tests/limits.sh to watch its memory.
@main
enum StreamFilter {
  struct Waypoints: AsyncSequence, AsyncIteratorProtocol, Sendable {
    private static let chunkCount: Int = 1000
    private static let chunkSize: Int = 1000
    private var number: Int = 0

    func makeAsyncIterator() -> Waypoints { self }

    mutating func next() -> [UInt8]? {
      guard number < Self.chunkCount else { return nil }
      var text = number == 0 ? "<gpx version='1.1' xmlns='http://www.topografix.com/GPX/1/1'>" : ""
      for index in 0..<Self.chunkSize {
        text += "<wpt lat='1' lon='2'><ele>\(index)</ele><name>WP\(index)</name></wpt>\n"
      }
      number += 1
      return Array((text + (number == Self.chunkCount ? "</gpx>" : "")).utf8)
    }
  }

  static func main() async throws {
    let resolver = Resolver.standard
    let low = try await resolver.item(bytes: Waypoints()).filter(GPX.Point.self) { $0.elevation?.value ?? 0 < 500 }
    let output = resolver.bytes(from: low, as: .gpx)
    for try await _ in output {}
    print(output.report?.overview ?? "")
  }
}
