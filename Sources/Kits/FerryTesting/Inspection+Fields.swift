@_spi(Plugins) import FerryBasics
import FerryGist

extension Inspection {
  /// Finds the stored properties of a record that are in none of its fields. No report could name their loss.
  ///
  /// A property counts as listed if a field has its name, or any of its values.
  mutating func checkFields(of sample: any Sendable, takenBy handler: Handler) {
    guard let record = sample as? any FacetedRecord, case let fields = record.fields, !fields.isEmpty,
      case let mirror = Mirror(reflecting: record), mirror.displayStyle != .enum
    else { return }
    let names = Set(fields.map(\.name.lettersOnly))
    let shown = fields.flatMap(\.value.singleValues)
    for case (let label?, let property) in mirror.children where !names.contains(label.lettersOnly) {
      if property is any NoValueOfItsOwn { continue }
      let values = StoredValues(of: property).fields.map(\.value).filter { $0.text?.isEmpty != true }
      let holdsSomething = !values.isEmpty || property as? Bool == true
      guard holdsSomething, !values.contains(where: { value in shown.contains { $0.shows(value) } }) else { continue }
      note(.declarations, [handler], "'\(label)' is in none of the record's fields, so its loss could not be reported")
    }
  }
}

extension String {
  /// So that `placedBy` is `placed-by`.
  fileprivate var lettersOnly: String { filter(\.isLetter).asciiLowercased }
}

extension RecordField.Value {
  /// Whether this is a stored value, or has it as a part.
  fileprivate func shows(_ stored: Self) -> Bool {
    guard self != stored else { return true }
    switch (self, stored) {
    case (.text(let own), .text(let text)): return own.containsBytes(of: text)
    case (.text(let own), .number(let number)): return own.containsBytes(of: number.shortDecimalText)
    case (.number(let own), .text(let text)): return own == text.decimalValue
    case (.position(let latitude, let longitude), .number(let number)): return [latitude, longitude].contains(number)
    case (.position, .text(let text)): return text.decimalValue.map { shows(.number($0)) } ?? false
    default: return false
    }
  }
}
