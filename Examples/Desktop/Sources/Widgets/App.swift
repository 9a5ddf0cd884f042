/// What each of these apps has: a bridge, and a line that says what was lost.
package final class App {
  package let bridge: GTKBridge
  package let status: Widget

  package init(hint: String) {
    gtk_init()
    bridge = GTKBridge(resolver: .desktop)
    status = label(hint, "status")
    gtk_label_set_wrap(status.opaque, 1)
    gtk_label_set_lines(status.opaque, 2)
    bridge.onExport = { [unowned self] result in
      switch result {
      case .success(let report): say("Sent; \(report)")
      case .failure(let error): say("Could not send: \(error)")
      }
    }
  }

  package func say(_ text: String) {
    guard text != String(cString: gtk_label_get_text(status.opaque)) else { return }
    gtk_label_set_text(status.opaque, text)
    log("status: \(text)")
  }

  /// Warns before the drop.
  package func show(_ proposal: ProposedDrop) {
    let facets = proposal.mayLose.map(\.title).joined(separator: ", ")
    guard proposal.isAccepted else { return say("This cannot be dropped here") }
    say(facets.isEmpty ? "Nothing would be lost" : "May lose \(facets)")
  }
}
