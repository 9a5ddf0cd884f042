@_spi(Plugins) import FerryBasics

/// Says what kind of loss each difference between a record and its fitted form is.
struct FittingLosses {
  /// Among more differences than this, only equal values are seen to have moved, so that the time stays linear.
  private static let mostSearched: Int = 64

  private let differences: [FieldDifference]
  private let fitted: [RecordField]
  /// For the index of each missing value that has only gone elsewhere, the index of the difference that it has made there.
  private var moves: [Int: Int] = [:]
  /// The texts that are gone altogether.
  private var lostTexts: Set<String> = []
  private var lostCounts: [Facet: Int] = [:]

  init(_ differences: [FieldDifference], leaving fitted: [RecordField]) {
    self.differences = differences
    self.fitted = fitted
    var arrivals: [RecordField.Value: Int] = [:]
    for (index, difference) in differences.enumerated().reversed() where difference.isOfOwnValue(.added) {
      arrivals[difference.field.value] = index
    }
    let searched = differences.prefix(Self.mostSearched)
    for (index, difference) in differences.enumerated() where difference.isOfOwnValue(.missing) {
      let field = difference.field
      moves[index] = arrivals[field.value] ?? searched.firstIndex { $0.hasTakenIn(field) }
      guard moves[index] == nil else { continue }
      lostCounts[field.facet, default: 0] += 1
      if let text = field.value.text { lostTexts.insert(text) }
    }
  }

  func entries(because reason: (FieldDifference) -> String?) -> [RecordAccount.Entry] {
    let homes = Set(moves.values)
    return differences.indices.compactMap { index in
      let difference = differences[index]
      // A value that has only gone into another place, as a name into the notes, is neither lost nor made up.
      if homes.contains(index) { return nil }
      let field = difference.harmedField
      var entry = RecordAccount.Entry(kind: .approximated, facet: field.facet, fields: [field])
      if let home = moves[index].map({ differences[$0].field }) {
        entry.detail = Self.words(for: field, movedTo: home)
      } else if difference.isOfOwnValue(.missing), fitted.prefix(Self.mostSearched).contains(field) {
        entry.detail = "\(field.value.quoted(in: field.facet.unit)) stood twice, and now stands once"
      } else {
        if !isDetailOfKeptValue(field) { entry.kind = difference.lossKind }
        let measure = difference.kind == .changed ? difference.detail : nil
        entry.detail = [reason(difference), measure].compactMap(\.self).joined(separator: ": ")
        if difference.isOfOwnValue(.missing), let others = othersLost(besides: field, quotedIn: entry.detail) {
          entry.detail? += " and \(others) more"
        }
      }
      return entry
    }
  }

  private static func words(for field: RecordField, movedTo home: RecordField) -> String {
    let value = field.value.quoted(in: field.facet.unit)
    guard home.facet != field.facet else { return "\(value) now stands under \(home.title)" }
    // An example starts with its record's name anyway.
    return field.facet == .name ? "put into the \(home.title)" : "\(value) was put into the \(home.title)"
  }

  /// How many further values of its facet are gone, if an example quotes this one and so would seem to be all.
  private func othersLost(besides field: RecordField, quotedIn detail: String?) -> Int? {
    guard let count = lostCounts[field.facet], count > 1, detail?.hasSuffix(field.value.quoted(in: nil)) == true else {
      return nil
    }
    return count - 1
  }

  /// A phone number that has lost its label, or got one, is still there.
  private func isDetailOfKeptValue(_ field: RecordField) -> Bool {
    guard case .owner(let owner) = field.anchor else { return false }
    return !lostTexts.contains(owner)
  }
}

extension FieldDifference {
  /// Whether it is of this kind, and of one value that belongs to no other.
  fileprivate func isOfOwnValue(_ kind: Kind) -> Bool {
    if case .owner = field.anchor { return false }
    return self.kind == kind && !field.isSeries
  }

  /// Whether its new text has that of a missing field: as further lines of the notes, or as the end of one of its facet.
  fileprivate func hasTakenIn(_ missing: RecordField) -> Bool {
    guard kind != .missing, let own = (replacement ?? field.value).text, let text = missing.value.text else {
      return false
    }
    guard kind == .changed else { return isOfOwnValue(.added) && field.facet == missing.facet && own.hasSuffix(text) }
    return field.facet == .summary && own.hasPrefix(field.value.text ?? "") && own.containsBytes(of: "\n" + text)
  }
}
