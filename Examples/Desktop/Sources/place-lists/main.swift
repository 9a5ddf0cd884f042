// Two lists of place names: copy between them, reorder within one, and exchange text with other apps.
import Widgets

let app: App = App(hint: "Drag names within a list, to the other, or to and from any app that takes text.")
let lanes: [Lane<String>] = [("Visited", ["Eastmere", "Port Alder", "Westhollow"]), ("Wish list", ["São Brisa"])].map {
  title, names in
  Lane(title, names, in: app) { ($0.split(whereSeparator: \.isNewline).joined(separator: " "), "") }
}

for list in lanes.map(\.list) {
  list.policy = DropPolicy { [unowned list] session in
    let isOwn = session.items.allSatisfy { item in list.entries.contains { $0.id == item.localObject as? RowID } }
    return isOwn ? .move : .copy
  }
}

runWindow(
  "Place lists", width: 520, height: 380, content: [stack(lanes.map(\.widget), across: true, spacing: 14), app.status])
