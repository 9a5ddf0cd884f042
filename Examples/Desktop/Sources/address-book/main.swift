// Drag one contact, or all that are ticked, out as vCard or text. Drop any address book or text at a row or at the end.
import Widgets

let people: [Contact] = [("Ada Alder", "0101"), ("Björn Fjell", "0102"), ("Chloé Garrow", "0103")].map { name, number in
  var contact = Contact(formattedName: name)
  contact.phones = [Contact.Labeled("+1 202 555 \(number)", label: "cell")]
  return contact
}

let app: App = App(hint: "Tick several contacts to drag them together. Drop in vCards, CSV, LDIF or text.")
let lane: Lane<Contact> = Lane("Contacts", people, in: app, ticks: true) { contact in
  (contact.displayName ?? "No name", (contact.phones + contact.emails).map(\.value).joined(separator: " · "))
}

runWindow("Address book", width: 380, height: 380, content: [lane.widget, app.status])
