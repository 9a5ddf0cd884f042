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
  let query = try resolver.item(contentsOf: URL(filePath: arguments[1]))
  let easy = query.filter(Geocache.self, others: .leaveOut) { $0.listing?.difficulty ?? .infinity <= hardest }
  let report = try await resolver.split([easy], into: URL(filePath: arguments[3]), as: .vCard).report
  print("\(report.overview): \(report)")
} catch {
  print(error)
  exit(1)
}
