import FerryKit

extension Request {
  /// What a look at a file has found.
  enum Opening: Sendable {
    case item(ItemProvider)
    /// It holds nothing for the target, as a photo among rides does not.
    case passedOver(PassedOver.Reason)
  }

  /// Finds a file's type, and whether it is of use.
  ///
  /// - Parameters:
  ///   - file: The file.
  ///   - isNeeded: Whether it counts even if it is of no use, which the transfer will then say.
  func open(_ file: InputFile, isNeeded: Bool) async throws -> Opening {
    switch file.obstacle {
    case .isOutput: return .passedOver(.isOutput)
    case .isUnreadableFolder: return .passedOver(.unreadable("the folder cannot be read"))
    case nil: break
    }
    // Foundation has mended such a name, and so lost the way to its file.
    if !file.isNamed, file.path.contains("\u{FFFD}"), !FileManager.default.fileExists(atPath: file.path) {
      return .passedOver(.unreadable("its name is not UTF-8, so rename it"))
    }
    let item = try session.item(at: file.path, type: source, options: options)
    guard !isNeeded else { return .item(item) }
    let type = item.types.first ?? .data
    let readings = resolver.readings(of: item)
    let isCertain = readings.contains(where: \.isCertain)
    let passedOver = Opening.passedOver(.type(type, mayHoldRecords: isCertain || type.isOfData))
    // Bytes that have the target's type and no reader would only be copied.
    guard resolver.canLoad(target, from: item), !readings.isEmpty || !type.conforms(to: target) else {
      return passedOver
    }
    guard !readings.isEmpty, !isCertain || type.conforms(to: .commaSeparatedText) else { return .item(item) }
    // Notes, a picture or a table of something else: only reading it tells.
    do {
      _ = try await resolver.rehearse([item], as: target, options: lenientOptions)
    } catch let error as TransferError where error.code == .noRecords {
      return passedOver
    } catch let error as TransferError where error.code == .malformed && !error.isSalvageable && !isCertain {
      return passedOver
    } catch is TransferError {
      // The conversion will meet it again, and tell it.
    }
    return .item(item)
  }
}

extension ContentType {
  /// Whether files of this kind are made to hold data, as tables are and photos or notes are not.
  var isOfData: Bool {
    guard !conforms(to: .image), !conforms(to: .html) else { return false }
    let kinds: [ContentType] = [.commaSeparatedText, .tabSeparatedText, .json, .xml, .archive]
    return kinds.contains(where: conforms) || extensions.contains { ["xls", "xlsx", "ods"].contains($0) }
  }
}
