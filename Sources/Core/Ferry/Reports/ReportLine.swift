@_spi(Plugins) import FerryBasics

/// One line of a report for people. A ``Loss`` may have several, or share the closing line with others.
package struct ReportLine: Sendable {
  package let kind: Loss.Kind
  package let isMeasurement: Bool
  /// What people call the things that it is about.
  package var titles: [String]
  /// A phrase such as "dropped laps from 1 track (4 laps)".
  package var text: String
  let share: LossShare
  package var example: Loss.Example?
  /// The facet whose parts all share one line, as the numbers of laps do.
  var whole: Facet?
  /// What its things were all put into, with the records that have arrived so.
  var carrier: (facet: Facet, records: Census)?
}

extension [ReportLine] {
  /// The lines, with one for all that was put into the same facet.
  fileprivate var joiningFolded: [ReportLine] {
    var met: Set<Facet> = []
    return compactMap { line in
      guard let facet = line.carrier?.facet else { return line }
      guard met.insert(facet).inserted else { return nil }
      let alike = filter { $0.carrier?.facet == facet }
      let records = alike.compactMap(\.carrier?.records).max { $0.total < $1.total } ?? Census()
      var joined = line
      joined.titles = alike.flatMap(\.titles).withoutRepeats
      joined.text = "put \(joined.titles.listed) into the \(facet.title) of \(records)"
      joined.example = nil
      return joined
    }
  }

  fileprivate var joiningParts: [ReportLine] {
    var lines: [ReportLine] = []
    for line in self {
      guard line.whole != nil, let index = lines.firstIndex(where: { $0.whole == line.whole }) else {
        lines.append(line)
        continue
      }
      // The part that most records have lost says where.
      var joined = line.share.count > lines[index].share.count ? line : lines[index]
      joined.titles = lines[index].titles + line.titles
      joined.text = joined.share.phrase(joined.kind, LossSum.abridged(joined.titles).listed)
      lines[index] = joined
    }
    return lines
  }
}

extension TransferReport {
  /// The lines, with what matters first: the gravest kinds, and of each the measurements.
  package var lines: [ReportLine] {
    let all = totals.value?.tally.sorted.flatMap(\.lines) ?? []
    return Loss.Kind.bySeverity.flatMap { kind in
      let ofKind = all.filter { $0.kind == kind }
      return ofKind.filter(\.isMeasurement) + ofKind.filter { !$0.isMeasurement }.joiningParts.joiningFolded
    }
  }

  /// The one file that the losses are of, whose path a person need not be told again.
  package var soleInput: String? {
    let inputs = totals.value?.inputs ?? []
    return inputs.count == 1 ? inputs.first : nil
  }

  /// The titles of what the inputs said of themselves and was dropped, which no line has.
  package var fileDetails: [String] { totals.value?.tally.sorted.flatMap(\.fileDetails) ?? [] }
}
