import Dispatch
import FerryExternal
import FerryStandard

/// For each parser: the type to read the input as, and those to write it as. Whatever is written must read back.
private let trips: [String: (source: ContentType, targets: [ContentType])] = [
  "gpx": (.gpx, [.gpx, .gpx10, .gpx11, .geocache, .plainText]), "loc": (.loc, [.loc, .gpx]),
  "vcard": (.vCard, [.vCard, .vCard21, .vCard3, .vCard4, .jCard, .plainText]),
  "jcard": (.jCard, [.jCard, .vCard, .vCard21]),
  "plist": (.geocache, [.geocache]), "zip": (.pocketQuery, [.gpx]), "coordinates": (.plainText, [.gpx, .vCard]),
]
private let parser: String = ProcessInfo.processInfo.environment["FERRY_FUZZ"] ?? ""

private func exercise(_ data: Data) async {
  let resolver = Resolver.standard
  guard let (source, targets) = trips[parser] else {
    let url = FileManager.default.temporaryDirectory.appending(component: "manifest.json")
    try? data.write(to: url)
    _ = try? Resolver(plugins: [ExternalPlugin(manifest: url)])
    return
  }
  _ = try? resolver.item(data: data)
  if source == .plainText { _ = try? Coordinate(parsing: String(decoding: data, as: UTF8.self)) }
  let target = targets[data.count % targets.count]
  guard
    let output = try? await resolver.data(
      from: ItemProvider(data: data, type: source), as: target, options: TransferOptions(rewrites: true))
  else { return }
  do {
    _ = try await resolver.loadAll(Gist.self, from: ItemProvider(data: output.value, type: target))
  } catch {
    preconditionFailure("what was written as \(target) does not read back: \(error)")
  }
}

/// libFuzzer's entry point.
@_cdecl("LLVMFuzzerTestOneInput")
public func fuzz(_ start: UnsafeRawPointer, _ count: Int) -> Int32 {
  let data = Data(bytes: start, count: count)
  let done = DispatchSemaphore(value: 0)
  Task.detached {
    await exercise(data)
    done.signal()
  }
  done.wait()
  return 0
}
