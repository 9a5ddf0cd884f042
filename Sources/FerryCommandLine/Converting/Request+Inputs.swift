import FerryKit

extension Request {
  /// What a look at a file has found.
  enum Opening: Sendable {
    case item(ItemProvider)
    /// It holds nothing for the target, as a photo among rides does not.
    case passedOver(ContentType)
  }

  /// Finds a file's type, and whether it is of use.
  ///
  /// - Parameters:
  ///   - file: The file.
  ///   - isNeeded: Whether it counts even if it is of no use, which the transfer will then say.
  func open(_ file: InputFile, isNeeded: Bool) async throws -> Opening {
    let item = try session.item(at: file.path, type: source, options: options)
    guard !isNeeded else { return .item(item) }
    let type = item.types.first ?? .data
    let readings = resolver.readings(of: item)
    // Bytes that have the target's type and no reader would only be copied.
    guard resolver.canLoad(target, from: item), !readings.isEmpty || !type.conforms(to: target) else {
      return .passedOver(type)
    }
    let isCertain = readings.contains(where: \.isCertain)
    guard !readings.isEmpty, !isCertain || type.conforms(to: .commaSeparatedText) else { return .item(item) }
    // Notes, a picture or a table of something else: only reading it tells.
    var lenient = options
    lenient.failsOnLoss = false
    lenient.verifies = false
    do {
      _ = try await resolver.rehearse([item], as: target, options: lenient)
    } catch let error as TransferError where error.code == .noRecords {
      return .passedOver(type)
    } catch let error as TransferError where error.code == .malformed && !error.isSalvageable && !isCertain {
      return .passedOver(type)
    } catch is TransferError {
      // The conversion will meet it again, and tell it.
    }
    return .item(item)
  }
}

/// The files that were passed over, by type.
struct PassedOver: Sendable {
  private(set) var files: [(path: String, type: ContentType)] = []

  mutating func add(_ file: InputFile, of type: ContentType) { files.append((file.path, type)) }

  /// A line for each type, which names its first few files.
  var lines: [String] {
    let paths = Dictionary(grouping: files, by: \.type.nameForPeople).mapValues { $0.map(\.path) }
    return paths.sorted { $0.key < $1.key }.map { type, paths in "  passed over \(paths.abridged) (\(type))" }
  }
}
