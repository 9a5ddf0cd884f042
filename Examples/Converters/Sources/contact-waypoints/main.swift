// Makes a waypoint file of an address book, with each organization in the name, and lists who was left out.
import FerryStandard
import Foundation

let arguments: [String] = CommandLine.arguments
guard arguments.count == 3 else {
  print("Usage: contact-waypoints CONTACTS OUTPUT")
  exit(2)
}

do {
  let resolver = Resolver.standard
  let book = try resolver.item(contentsOf: URL(filePath: arguments[1])).map(Contact.self) { contact in
    guard let name = contact.displayName, let company = contact.organization.first, company != name else {
      return contact
    }
    var renamed = contact
    renamed.formattedName = "\(name) (\(company))"
    return renamed
  }
  let report = try await resolver.write(
    [book], to: URL(filePath: arguments[2]), as: .gpx, options: TransferOptions(exampleLimit: .max))
  print("Wrote \(report.recordsWritten) of \(report.recordsRead) contacts")
  for example in report[.skipped, .record]?.examples ?? [] { print("Left out \(example.detail)") }
} catch {
  print(error)
  exit(1)
}
