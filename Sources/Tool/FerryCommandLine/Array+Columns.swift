extension [[String]] {
  /// The rows as indented lines in which the columns line up.
  var alignedLines: [String] {
    let widths = (first ?? []).indices.map { column in map { $0[column].count }.max() ?? 0 }
    return map { row in
      var line = zip(row, widths).map { "  " + $0.padded(to: $1) }.joined()
      while line.last == " " { line.removeLast() }
      return line
    }
  }
}

extension String {
  func padded(to width: Int) -> String { self + String(repeating: " ", count: Swift.max(0, width - count)) }
}
