import Ferry

/// The folders that a batch has made for its outputs.
struct OutputFolders {
  /// Each after the one that it stands in.
  private var made: [String] = []

  init(holding files: [String]) throws {
    for folder in Set(files.map(Self.folder)).sorted() { try make(folder) }
  }

  /// Removes those in which every conversion has failed, or left nothing.
  func removeEmptyOnes() {
    for folder in made.reversed() where (try? FileManager.default.contentsOfDirectory(atPath: folder))?.isEmpty == true
    {
      try? FileManager.default.removeItem(atPath: folder)
    }
  }

  private mutating func make(_ folder: String) throws {
    guard !folder.isEmpty, !FileManager.default.fileExists(atPath: folder) else { return }
    try make(Self.folder(of: folder))
    guard (try? FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: false)) != nil else {
      throw TransferError(.io, "\(folder): cannot make the folder")
    }
    made.append(folder)
  }

  private static func folder(of path: String) -> String {
    String(path[..<(path.lastIndex(of: "/") ?? path.startIndex)])
  }
}
