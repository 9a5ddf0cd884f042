import FerryBasics

/// A ``FormatOption`` without its type.
package struct OptionDeclaration: Sendable {
  package let name: String
  package let help: String
  /// What it takes, in words.
  package let values: String
  let accepts: @Sendable (String) -> Bool
  /// The plugins that have added it.
  package var plugins: [String] = []
}

extension [OptionDeclaration] {
  /// Throws unless each option that was set by name is one of these, and has a value that it takes.
  package func validate(_ options: TransferOptions) throws {
    for case (let name, .text(let text)) in options.settings.sorted(by: { $0.key < $1.key }) {
      guard let option = first(where: { $0.name == name }) else {
        throw TransferError(
          .invalidOption, "there is no option '\(name.excerpt)'",
          advice: "the options are \(map(\.name).joined(separator: ", "))")
      }
      guard option.accepts(text) else {
        throw TransferError(
          .invalidOption, "the option '\(name)' cannot be '\(text.excerpt)'", advice: "it takes \(option.values)")
      }
    }
  }
}
