/// Hands out the names of groups that a card does not have yet, the lowest first.
struct UnusedGroups {
  private let card: Contact
  private var used: Set<String>?
  private var number: Int = 0

  init(in card: Contact) { self.card = card }

  mutating func next() -> String {
    // Most cards never need one, so the card is not looked at before.
    let used = used ?? Set(card.properties.compactMap(\.groupKey))
    self.used = used
    repeat { number += 1 } while used.contains("ITEM\(number)")
    return "item\(number)"
  }
}
