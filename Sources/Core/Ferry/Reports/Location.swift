/// A place in an input.
public struct Location: Hashable, Sendable, Codable, CustomStringConvertible {
  /// The file's path as it was given, or the item's suggested name.
  public var file: String?
  /// The line, counted from 1.
  public var line: Int?
  /// The record's position in its input, counted from 1.
  public var record: Int?
  /// Which record a step was handed with this location. Several may stand at one place.
  var recordID: Uncompared<Int?> = Uncompared(nil)

  private enum CodingKeys: CodingKey {
    case file, line, record
  }

  /// Makes a location from what is known of it.
  public init(file: String? = nil, line: Int? = nil, record: Int? = nil) {
    self.file = file
    self.line = line
    self.record = record
  }

  /// The place as compilers spell it, such as `trip.gpx:412`. Empty if nothing is known.
  public var description: String {
    if let line { return file.map { "\($0):\(line)" } ?? "line \(line)" }
    return [file, record.map { "record \($0)" }].compactMap(\.self).joined(separator: ", ")
  }

  func prefixing(_ text: String) -> String {
    [description, text].filter { !$0.isEmpty }.joined(separator: ": ")
  }
}
