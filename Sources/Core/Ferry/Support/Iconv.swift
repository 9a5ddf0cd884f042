#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// The C library's converter from one encoding to UTF-8.
final class Iconv {
  private let handle: iconv_t
  private let unitSize: Int

  init?(from name: String) {
    guard let opened = iconv_open("UTF-8", name), Int(bitPattern: opened) != -1 else { return nil }
    handle = opened
    unitSize = ["UTF-16": 2, "UTF-32": 4].first { name.hasPrefix($0.key) }?.value ?? 1
  }

  deinit { iconv_close(handle) }

  /// Converts `input`, putting U+FFFD for each invalid unit and telling `invalid` the output's length there.
  ///
  /// - Returns: The start of a character that the next chunk must complete.
  func convert(_ input: [UInt8], into output: inout [UInt8], isLast: Bool, invalid: (Int) -> Void) -> [UInt8] {
    var input = input
    var offset = 0
    var scratch = [UInt8](repeating: 0, count: min(input.count, 4096) * 4 + 16)
    while offset < input.count {
      let (used, made, failure) = step(&input, from: offset, into: &scratch)
      offset += used
      output += scratch.prefix(made)
      if failure == EINVAL && !isLast { return Array(input[offset...]) }
      guard let failure, failure != E2BIG else { continue }
      invalid(output.count)
      output += "\u{FFFD}".utf8
      offset += unitSize
    }
    // Some encodings hold a letter back, in case an accent follows.
    if isLast { output += scratch.prefix(step(&input, from: nil, into: &scratch).made) }
    return []
  }

  private func step(
    _ input: inout [UInt8], from offset: Int?, into scratch: inout [UInt8]
  ) -> (used: Int, made: Int, failure: Int32?) {
    input.withUnsafeMutableBytes { source in
      scratch.withUnsafeMutableBytes { target in
        let available = source.count - (offset ?? source.count)
        var from = offset.flatMap { source.baseAddress?.advanced(by: $0).assumingMemoryBound(to: CChar.self) }
        var to = target.baseAddress?.assumingMemoryBound(to: CChar.self)
        var left = available
        var room = target.count
        let failure = iconv(handle, &from, &left, &to, &room) == -1 ? errno : nil
        return (available - left, target.count - room, failure)
      }
    }
  }
}
