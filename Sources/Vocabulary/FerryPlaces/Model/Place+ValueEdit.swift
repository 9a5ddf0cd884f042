@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryGist

extension Place {
  /// A member or a property that an edit has set, changed or removed. A writer replaces just that in its original.
  @_spi(Plugins) public struct ValueEdit: Sendable {
    /// Its name among the `Place/namedValues`.
    public let name: String
    /// What it was when the place was read.
    public let old: Property?
    /// What it is now.
    public let new: Property?
    /// Whether it is a member, such as the name, and no property that is only called like one.
    public let isMember: Bool

    /// Where the old value stands among a file's own named values, as `Place/adoptProperties()` has found it.
    public func index(among values: [(name: String, text: String)]) -> Int? {
      guard let old else { return nil }
      let names = isMember ? Place.synonyms[name] ?? [name] : [name.asciiLowercased]
      return names.lazy.compactMap { name in
        values.firstIndex { $0.name.asciiLowercased == name && isSpelling($0.text, of: old.text) }
      }.first
    }

    /// The new value. A time is spelled as a Unix time if the old one was.
    public func text(replacing spelling: String) -> String? {
      guard isTime, let time = new.flatMap({ Date(spelled: $0.text) }) else { return new?.text }
      return time.spelled(like: spelling)
    }

    private var isTime: Bool { isMember && name == "time" }

    private func isSpelling(_ text: String, of value: String) -> Bool {
      if isTime { return Date(spelled: text) == Date(spelled: value) }
      return text == value || (isMember && name == "elevation" && text.numberValue == value.decimalValue)
    }
  }

  /// How the members and the properties differ from those of the place as it was. Of the shapes, only a single point's
  /// elevation is among them, since a file may have that as a named value.
  @_spi(Plugins) public func valueEdits(since old: Place) -> [ValueEdit] {
    let members = zip(old.memberTexts, memberTexts).filter { $0.text != $1.text }.map { before, after in
      ValueEdit(
        name: before.name, old: before.text.map { Property(before.name, $0) },
        new: after.text.map { Property(after.name, $0) },
        isMember: true)
    }
    guard properties != old.properties else { return members }
    let before = Dictionary(grouping: old.properties, by: \.name)
    let after = Dictionary(grouping: properties, by: \.name)
    let others = (old.properties + properties).map(\.name).withoutRepeats.flatMap { name in
      let (own, new) = (before[name] ?? [], after[name] ?? [])
      return (0..<max(own.count, new.count)).map { index in
        ValueEdit(name: name, old: own.dropFirst(index).first, new: new.dropFirst(index).first, isMember: false)
      }
    }
    return members
      + others.filter { edit in
        // Setting a property by its name gives a text, whatever it was.
        edit.old?.text != edit.new?.text || (edit.new?.isLiteral == true && edit.old?.isLiteral == false)
      }
  }

  /// The place with a single point's elevation left out, which is then among the `valueEdits(since:)` alone.
  @_spi(Plugins) public var withoutPointElevation: Place {
    guard shapes.count == 1, case .point(let coordinate, _) = shapes[0] else { return self }
    var place = self
    place.shapes = [.point(coordinate)]
    return place
  }

  private var memberTexts: [(name: String, text: String?)] {
    let elevation: Double? = if shapes.count == 1, case .point(_, let own) = shapes[0] { own } else { nil }
    return members + [("elevation", elevation?.shortDecimalText)]
  }
}

extension Date {
  /// The time in Unix seconds or milliseconds if another is spelled so, and otherwise in ISO 8601.
  @_spi(Plugins) public func spelled(like other: String) -> String {
    guard let number = other.decimalValue, let time = Date(spelled: other) else { return Timestamp.exactText(of: self) }
    let milliseconds = (timeIntervalSince1970 * 1000).rounded()
    let isInSeconds = number < time.timeIntervalSince1970 * 2
    return (isInSeconds ? milliseconds / 1000 : milliseconds).shortDecimalText
  }
}
