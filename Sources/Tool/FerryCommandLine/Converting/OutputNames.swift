import FerryKit

/// Gives each input of a batch an output that is neither another's nor another input.
struct OutputNames {
  private let request: Request
  private let folder: String
  private let realFolder: String
  /// In lower case, since names that differ in case alone are one on a memory card.
  private let inputs: Set<String>

  init(for request: Request, besides files: [InputFile]) {
    self.request = request
    folder = request.output.hasSuffix("/") ? request.output : request.output + "/"
    realFolder = request.output.realPath + "/"
    inputs = Set(files.filter { $0.obstacle == nil }.map { $0.path.realPath.lowercased() })
  }

  /// Where several want one name, the first gets it, and the others a number after it.
  func names(of files: [InputFile]) -> (all: [String], numbered: [String]) {
    var taken: Set<String> = []
    func claim(_ name: String, for file: InputFile) -> String? {
      let place = (realFolder + name).lowercased()
      // A link in the folder would send the output to wherever it leads.
      let destination = (realFolder + name).realPath.lowercased()
      let isRepairedInPlace = place == file.path.realPath.lowercased()
      let isInput = inputs.contains(destination) && !isRepairedInPlace
      return !isInput && taken.insert(destination).inserted ? folder + name : nil
    }
    let suffix = [request.target, request.options.envelope].compactMap { $0?.preferredExtension }.map { "." + $0 }
      .joined()
    // No number may take the name that a later input has by right.
    var names = files.map { claim(stem(of: $0) + suffix, for: $0) }
    let clashes = names.indices.filter { names[$0] == nil }
    var numbers: [String: Int] = [:]
    for (index, file) in files.enumerated() {
      let stem = stem(of: file)
      while names[index] == nil {
        let number = numbers[stem, default: 1] + 1
        numbers[stem] = number
        names[index] = claim("\(stem) \(number)\(suffix)", for: file)
      }
    }
    return (names.compactMap(\.self), clashes.compactMap { names[$0] })
  }

  private func stem(of file: InputFile) -> String {
    let folders = file.relativePath.split(separator: "/").dropLast().map { $0 + "/" }
    return folders.joined() + FileName(request.session.unwrapped(file.relativePath).name).stem
  }
}
