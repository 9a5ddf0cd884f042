import FerryKit

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// A file that an operand names, or that stands in a folder which one names.
struct InputFile: Sendable {
  let path: String
  /// Its path below that folder, or else its name.
  let relativePath: String
  /// Whether the user named this very file, which must then be of use.
  let isNamed: Bool
  /// Why it is not read, if it is a folder that cannot be opened, or the run's own output.
  var obstacle: Obstacle?

  enum Obstacle {
    case isOutput, isUnreadableFolder
  }

  /// The files of the operands, those of a folder in the order of their names.
  ///
  /// Hidden files and links to folders are no part of a folder. What is at one of the `excluded` paths is the output.
  static func all(in operands: [String], without excluded: [String] = []) throws -> [InputFile] {
    try operands.flatMap { operand in
      guard operand != "-", isFolder(operand) else {
        return [InputFile(path: operand, relativePath: String(operand.split(separator: "/").last ?? ""), isNamed: true)]
      }
      let folder = operand.hasSuffix("/") ? operand : operand + "/"
      return try files(in: folder, below: "", without: Set(excluded.map(\.realPath)))
    }
  }

  private static func files(in root: String, below folder: String, without excluded: Set<String>) throws -> [InputFile]
  {
    let location = (root + folder).realPath
    guard let names = try? FileManager.default.contentsOfDirectory(atPath: location) else {
      guard !folder.isEmpty else { throw TransferError(.io, "\(root): cannot read the folder") }
      return [InputFile(path: root + folder, relativePath: folder, isNamed: false, obstacle: .isUnreadableFolder)]
    }
    return try names.filter { !$0.hasPrefix(".") }.sorted().flatMap { name -> [InputFile] in
      let path = location + "/" + name
      guard !excluded.contains(path), !excluded.contains(path.realPath) else {
        return [InputFile(path: root + folder + name, relativePath: folder + name, isNamed: false, obstacle: .isOutput)]
      }
      let own = kind(at: path)
      if own == .typeDirectory { return try files(in: root, below: folder + name + "/", without: excluded) }
      // Reading a pipe could wait for ever. A file that cannot be looked at stays, so that its failure is told.
      let target = own == .typeSymbolicLink ? kind(at: path.realPath) : own
      guard [.typeRegular, .typeSymbolicLink, nil].contains(target) else { return [] }
      return [InputFile(path: root + folder + name, relativePath: folder + name, isNamed: false)]
    }
  }

  private static func isFolder(_ path: String) -> Bool {
    var status = stat()
    return stat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFDIR
  }

  static func kind(at path: String) -> FileAttributeType? {
    try? FileManager.default.attributesOfItem(atPath: path)[.type] as? FileAttributeType
  }
}

extension String {
  /// The path that this argument names, from the root and without links.
  var realPath: String { URL(argument: self, standard: "/dev/stdout").absoluteURL.resolvingSymlinksInPath().path }

  /// Whether two arguments name one file, also through a link or on a disk that ignores the case of letters.
  func isSameFile(as other: String) -> Bool {
    var own = stat()
    var others = stat()
    guard stat(self, &own) == 0, stat(other, &others) == 0 else { return realPath == other.realPath }
    return own.st_dev == others.st_dev && own.st_ino == others.st_ino
  }
}
