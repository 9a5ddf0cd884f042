// Takes one geocache, edits its name and summary, and drags it back whole.
import Widgets

let app: App = App(hint: "Drop a cache on the card. Edit it, and drag the card back.")
let name: Widget = gtk_entry_new()
let summary: Widget = gtk_entry_new()
let picture: Widget = gtk_image_new_from_icon_name("image-x-generic-symbolic")
let code: Widget = label("No cache", "title")
let position: Widget = label("Drop one here", "detail")
let card: Widget = stack([picture, code, position]).styled("card")
gtk_image_set_pixel_size(picture.opaque, 96)
var cache: Geocache?

func show(_ cache: Geocache) {
  gtk_editable_set_text(name.opaque, cache.name)
  gtk_editable_set_text(summary.opaque, cache.summary ?? "")
  gtk_label_set_text(code.opaque, cache.listing?.code ?? cache.name)
  gtk_label_set_text(position.opaque, cache.coordinate?.degreesAndMinutes ?? "No position")
  let bytes = (cache.image ?? Data()).withUnsafeBytes { g_bytes_new($0.baseAddress, gsize($0.count)) }
  defer { g_bytes_unref(bytes) }
  guard let texture = cache.image == nil ? nil : gdk_texture_new_from_bytes(bytes, nil) else {
    return gtk_image_set_from_icon_name(picture.opaque, "image-x-generic-symbolic")
  }
  gtk_image_set_from_paintable(picture.opaque, texture)
  g_object_unref(gpointer(texture))
}

app.bridge.addDropTarget(to: card) { session, _, _ in
  let isWelcome = !session.isLocal && session.canLoad(Geocache.self, using: .desktop)
  let proposal = ProposedDrop(
    isWelcome ? .copy : .cancel, mayLose: session.mayLose(loading: Geocache.self, using: .desktop))
  if !session.isLocal { app.show(proposal) }
  return proposal
} perform: { session, _, _ in
  do {
    let loaded = try await session.get().loadAll(Geocache.self, using: .desktop)
    guard loaded.value.count == 1 else {
      return app.say("That holds \(loaded.value.count) caches, and the editor takes one")
    }
    cache = loaded.value[0]
    show(loaded.value[0])
    app.say("Opened \(loaded.value[0].name); \(loaded.report)")
  } catch {
    app.say("Failed: \(error)")
  }
}

app.bridge.addDragSource(to: card) { _, _ in
  guard var edited = cache else { return nil }
  let texts = [name, summary].map { String(cString: gtk_editable_get_text($0.opaque)) }
  edited.name = texts[0]
  edited.summary = texts[1].isEmpty ? nil : texts[1]
  return (ItemDragSession(items: [DragItem(ItemProvider(edited))], allowsMove: false), card)
}

runWindow(
  "Cache editor", width: 340, height: 380,
  content: [card, label("Name", "detail"), name, label("Summary", "detail"), summary, app.status])
