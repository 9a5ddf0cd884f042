extension Collection<UInt8> {
  /// Whether the text ends in a table's quoted cell, into which someone may have pasted a file of another format.
  @_spi(Plugins) public var endsInsideQuotedCell: Bool {
    let opensCell = zip(self, dropFirst()).contains { before, byte in
      byte == .quote && (before.isLineEnd || [.comma, .semicolon, .tab].contains(before))
    }
    return opensCell && !count { $0 == .quote }.isMultiple(of: 2)
  }

  /// Whether a line starts in a table's quoted cell. Lines are counted from 0, and empty ones are left out.
  @_spi(Plugins) public func isInsideQuotedCell(line: Int) -> Bool {
    guard let start = split(maxSplits: line + 1, whereSeparator: \.isLineEnd).dropFirst(line).first else {
      return false
    }
    return self[..<start.startIndex].endsInsideQuotedCell
  }
}
