import FerryKit
@_spi(Plugins) import FerryZipKit

/// What a sheet loses on becoming a table. It waits here, since a sheet that no reader wants is only named.
struct SheetFindings {
  enum Kind: String, CaseIterable {
    case errors = "cells that hold an error"
    case uncalculated = "formulas that were saved without a result"
    case impossibleDates = "dates that do not exist"
    case longNumbers = "numbers with more than 15 digits"
    case phoneNumbers = "phone numbers that are stored as numbers"
    case links = "the links behind cells"
    case linkLabels = "the labels of links"
    case hiddenYears = "the years that birthdays do not show"
    case comments = "comments on cells"
    case pictures = "pictures and charts"
    case formulas = "formulas"
    case otherContent = "parts of the sheet that Ferry does not know"
    case hiddenColumns = "the hiding of columns"
    case hiddenRows = "the hiding of rows"

    fileprivate var loss: (kind: Loss.Kind, facet: Facet) {
      switch self {
      case .formulas: (.dropped, Facet("xlsx.formulas", counting: "formula"))
      case .comments: (.dropped, Facet("xlsx.comments", title: rawValue))
      case .errors, .uncalculated: (.dropped, .cells)
      case .impossibleDates, .longNumbers, .phoneNumbers: (.approximated, .cells)
      case .links, .linkLabels, .hiddenYears, .pictures, .otherContent: (.dropped, .sheetExtras)
      case .hiddenColumns: (.dropped, .hiddenColumns)
      case .hiddenRows: (.dropped, .hiddenRows)
      }
    }
  }

  /// A sheet may have millions, and a report shows only the first few.
  private static let mostExamples: Int = 100

  private var examples: [Kind: [(detail: String, row: Int?)]] = [:]
  private var counts: [Kind: Int] = [:]

  mutating func add(_ kind: Kind, _ detail: @autoclosure () -> String, row: Int? = nil) {
    counts[kind, default: 0] += 1
    if counts[kind, default: 0] <= Self.mostExamples { examples[kind, default: []].append((detail(), row)) }
  }

  func report(to context: HandlerContext) {
    defer { context.location.line = nil }
    for kind in Kind.allCases {
      // Only another workbook could have had formulas, so their results alone are no loss in any other format.
      guard let examples = examples[kind], kind != .formulas || context.staysInFormat else { continue }
      let field = RecordField("\(kind)", kind.loss.facet, .text(""), title: kind.rawValue)
      for index in 0..<counts[kind, default: 0] {
        let example = examples[min(index, examples.count - 1)]
        context.location.line = example.row
        context.report(kind.loss.kind, field, example.detail)
      }
    }
  }
}
