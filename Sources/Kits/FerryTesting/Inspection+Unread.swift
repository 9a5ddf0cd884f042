@_spi(Plugins) import FerryBasics

extension Inspection {
  /// Says which of a writer's claims cannot be checked because nothing reads its output back.
  ///
  /// A value that can be seen in the output as text has arrived, and needs no reader.
  mutating func checkUnread(_ output: Trial, of record: any Sendable, by writer: Handler) {
    let faceted = record as? any FacetedRecord
    let text = String(decoding: output.data, as: UTF8.self)
    let unseen = FieldComparison.fields(of: record).filter { field in
      let fate = writer.fidelity.fate(of: field.facet)
      return fate == .kept && !output.reported.contains(where: field.facet.isWithin)
        && !field.value.isVisible(in: text, orAmong: output.data)
    }
    guard !unseen.isEmpty else { return }
    let names = unseen.map { faceted == nil || $0.facet == .unknown ? $0.name : $0.facet.name }.withoutRepeats
    note(
      .coverage, [writer],
      "nothing reads its output back, so its claim to keep \(names.map { "'\($0)'" }.listed) could not be checked; "
        + "add a reader, or give check one alongside")
  }
}

extension RecordField.Value {
  /// How many decimals of a number are looked for, since a format may round it or pad it.
  private static let visibleDecimals: Int = 3

  fileprivate func isVisible(in text: String, orAmong bytes: Data) -> Bool {
    func shows(_ number: Double) -> Bool {
      let parts = number.magnitude.shortDecimalText.split(separator: ".")
      return text.containsBytes(
        of: ([parts[0]] + parts.dropFirst().map { $0.prefix(Self.visibleDecimals) }).joined(separator: "."))
    }
    switch self {
    // What lies between its words may have been escaped.
    case .text(let own):
      return own.split { !$0.isLetter && !$0.isNumber }.allSatisfy { text.containsBytes(of: String($0)) }
    case .number(let number): return shows(number)
    case .position(let latitude, let longitude): return shows(latitude) && shows(longitude)
    case .time(let time): return text.containsBytes(of: String(time.formatted(.iso8601).prefix("2024-03-09".count)))
    case .bytes(let data):
      return bytes.firstRange(of: data) != nil || text.containsBytes(of: data.base64EncodedString())
    case .series(let series):
      return series.runs.joined().last.map { $0.isVisible(in: text, orAmong: bytes) } ?? false
    }
  }
}
