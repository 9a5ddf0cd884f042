import FerryStandard
import Foundation

// A browser that leaves in the middle of a download must not end the server.
signal(SIGPIPE, SIG_IGN)
do {
  let settings = try Settings(arguments: Array(CommandLine.arguments.dropFirst()))
  let store = Store(settings)
  let port = try Server(Site(settings, store, resolver: .standard)).start(settings)
  try FileHandle.standardOutput.write(contentsOf: Data("Ferry is at http://\(settings.address):\(port)/\n".utf8))
  while true {
    try await Task.sleep(for: .seconds(1))
    store.removeIdleFiles()
  }
} catch {
  try FileHandle.standardError.write(contentsOf: Data("ferry-web: \(error)\n".utf8))
  exit(2)
}
