// Makes a contact card for each cache of a Pocket Query that is no harder than a given difficulty.
import FerryStandard
import Foundation

let arguments: [String] = CommandLine.arguments
guard arguments.count == 4, let hardest = Double(arguments[2]) else {
  print("Usage: cache-cards QUERY DIFFICULTY FOLDER")
  exit(2)
}

do {
  let resolver = Resolver.standard
  let caches = try await resolver.loadAll(Geocache.self, from: resolver.item(contentsOf: URL(filePath: arguments[1])))
    .value
  let easy = caches.filter { $0.listing?.difficulty ?? .infinity <= hardest }
  let cards = try await resolver.split([ItemProvider(easy)], into: URL(filePath: arguments[3]), as: .vCard)
  print("Wrote \(cards.value.count) of \(caches.count) caches: \(cards.report)")
} catch {
  print(error)
  exit(1)
}
