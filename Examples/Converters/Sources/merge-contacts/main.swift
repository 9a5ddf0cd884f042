// Merges vCard exports of any version into one vCard 4.0 file with each person once, unless that would lose anything.
import FerryStandard
import Foundation

let arguments: [String] = CommandLine.arguments
guard arguments.count >= 3 else {
  print("Usage: merge-contacts OUTPUT EXPORT...")
  exit(2)
}

do {
  let resolver = Resolver.standard
  let exports = try arguments.dropFirst(2).map { try resolver.item(contentsOf: URL(filePath: $0)) }
  let options = TransferOptions(failsOnLoss: true, rewrites: true)
  let report = try await resolver.write(
    exports.unique(), to: URL(filePath: arguments[1]), as: .vCard4, options: options)
  print(report.overview)
} catch let error as TransferError {
  print(error)
  for example in error.report?.losses.flatMap(\.examples) ?? [] { print("  \(example)") }
  exit(1)
}
