import FerryBasics

/// A setting that changes how a handler works, and never which route is taken.
///
/// ```swift
/// extension FormatOption<Bool> {
///   static let sortsTrees = FormatOption("trees.sort", default: false, help: "Write the tallest tree first")
/// }
/// ```
///
/// A plugin registers it, a handler reads it with `context.value(of:)`, and a caller sets it in ``TransferOptions``
/// or with `--option`. What would change a handler's ``Fidelity`` is a subtype of the format, not an option.
public struct FormatOption<Value: Sendable>: Sendable {
  /// The name by which errors and the command line call the option. Give your own a prefix: `trees.sort`.
  var name: String { declaration.name }
  /// The value in force unless another is given.
  let defaultValue: Value

  let declaration: OptionDeclaration
  let parse: @Sendable (String) -> Value?

  /// Declares an option of any type.
  ///
  /// - Parameters:
  ///   - name: What users call it.
  ///   - defaultValue: The value in force unless another is given.
  ///   - help: A line that says what it does.
  ///   - values: What it takes, to complete the sentence "it takes …".
  ///   - parse: Reads a value as a user types it, or returns `nil` for a bad one.
  public init(
    _ name: String, default defaultValue: Value, help: String, taking values: String,
    parse: @escaping @Sendable (String) -> Value?
  ) {
    self.defaultValue = defaultValue
    self.parse = parse
    declaration = OptionDeclaration(name: name, help: help, values: values) { parse($0) != nil }
  }

  /// Declares an option that is `true` or `false`.
  public init(_ name: String, default defaultValue: Bool, help: String) where Value == Bool {
    self.init(name, default: defaultValue, help: help, taking: "true or false") { Bool($0.asciiLowercased) }
  }

  /// Declares an option that is one of an enumeration's cases, which users type in any letter case.
  public init(_ name: String, default defaultValue: Value, help: String)
  where Value: CaseIterable & RawRepresentable<String> {
    let cases = Array(Value.allCases)
    let words = cases.map(\.rawValue)
    self.init(name, default: defaultValue, help: help, taking: "one of \(words.joined(separator: ", "))") { text in
      zip(words, cases).first { word, _ in word.asciiLowercased == text.asciiLowercased }?.1
    }
  }
}

extension FormatOption<Charset?> {
  /// `encoding`: the charset of input text that declares none.
  public static let encoding: FormatOption = FormatOption(
    "encoding", default: nil, help: "The charset of text that declares none",
    taking: "the name of a charset, such as windows-1251 or Shift_JIS"
  ) { Charset($0).map(Optional.some) }
}
