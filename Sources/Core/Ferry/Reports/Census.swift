@_spi(Plugins) import FerryBasics

/// How many there are of each kind of thing, in the order in which the kinds first came.
package struct Census: Hashable, Sendable, CustomStringConvertible {
  package struct Entry: Hashable, Sendable {
    package let noun: Noun
    package var count: Int
  }

  package private(set) var entries: [Entry] = []

  package init() {}

  package var total: Int { entries.reduce(0) { $0 + $1.count } }

  /// Such as "2 waypoints and 1 track". It is empty if there is nothing.
  package var description: String { entries.map { $0.noun.counting($0.count) }.listed }

  /// Adds some of a kind, or takes them away if `count` is negative.
  package mutating func add(_ noun: Noun, count: Int = 1) {
    guard let index = entries.firstIndex(where: { $0.noun.singular == noun.singular }) else {
      if count > 0 { entries.append(Entry(noun: noun, count: count)) }
      return
    }
    entries[index].count += count
    if entries[index].count <= 0 { entries.remove(at: index) }
  }

  package mutating func add(_ other: Census) {
    for entry in other.entries { add(entry.noun, count: entry.count) }
  }

  mutating func subtract(_ other: Census) {
    for entry in other.entries { add(entry.noun, count: -entry.count) }
  }
}

/// The records that others have taken in, such as the children of caches.
struct Contents: Sendable {
  /// The kind of the first record that had any.
  var holder: Noun?
  var kinds: Census = Census()

  mutating func add(_ other: Contents) {
    holder = holder ?? other.holder
    kinds.add(other.kinds)
  }
}
