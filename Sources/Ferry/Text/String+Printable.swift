extension String {
  /// The text with a space for each control character but tabs and line ends, so that it cannot steer a terminal.
  package var printable: String {
    let isControl: (Unicode.Scalar) -> Bool = {
      ($0.value < 32 && !"\t\n\r".unicodeScalars.contains($0)) || (127..<160).contains($0.value)
    }
    guard unicodeScalars.contains(where: isControl) else { return self }
    return String(UnicodeScalarView(unicodeScalars.map { isControl($0) ? " " : $0 }))
  }
}
