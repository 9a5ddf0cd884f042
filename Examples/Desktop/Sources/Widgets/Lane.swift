/// Shows a `DropList` as a column of cards that can be dragged out, within and in.
package final class Lane<Value: Sendable> {
  package let list: DropList<Value>
  package let widget: Widget
  /// Called with the rows that a drop has brought.
  package var onArrival: ([RowID]) -> Void = { _ in }

  private let app: App
  private let cards: Widget = stack([]).styled("lane")

  /// - Parameter ticks: Whether cards have check boxes, by which several are dragged at once.
  package init(
    _ title: String, _ values: [Value], in app: App, ticks: Bool = false,
    describe: @escaping (Value) -> (title: String, detail: String)
  ) {
    self.app = app
    list = DropList(values, resolver: app.bridge.resolver)
    let scroller: Widget = gtk_scrolled_window_new()
    gtk_scrolled_window_set_child(scroller.opaque, cards)
    gtk_widget_set_vexpand(scroller, 1)
    widget = stack([label(title, "heading"), scroller]).expanding()

    list.onChange = { [unowned self] in
      let texts = list.entries.map { $0.value.map(describe) ?? ("Loading…", $0.loadingName ?? "") }
      cards.setChildren(texts.map { Self.card($0, $1, ticks: ticks) })
      log("\(title): \(texts.map { "\($0) [\($1)]" }.joined(separator: "; "))")
    }
    list.onChange()

    app.bridge.addDragSource(to: cards) { [self] _, y in
      guard let index = cards.children.firstIndex(where: { $0.span(in: cards).contains(y) }) else { return nil }
      let ticked =
        ticks
        ? cards.children.indices.filter { gtk_check_button_get_active(cards.children[$0].children[0].cast()) != 0 } : []
      return list.beginDrag((ticked.contains(index) ? ticked : [index]).map { list.entries[$0].id }).map {
        ($0, cards.children[index])
      }
    }
    app.bridge.addDropTarget(to: cards) { [self] session, _, y in
      let proposal = list.proposal(for: session, at: gap(at: y))
      mark(proposal.isAccepted ? gap(at: y) : nil)
      app.show(proposal)
      return proposal
    } exit: { [self] in
      mark(nil)
    } perform: { [self] session, _, y in
      await drop(session, at: gap(at: y))
    }
  }

  private func drop(_ session: Result<ItemDragSession, any Error>, at gap: Int?) async {
    do {
      guard let drop = list.drop(try session.get(), at: gap) else { return app.say("This cannot be dropped here") }
      var notes: [String] = []
      for result in await drop.results {
        switch result {
        case .inserted(let rows, let report):
          onArrival(rows)
          notes.append("Dropped; \(report?.description ?? "nothing was lost")")
        case .failed(let error): notes.insert("Failed: \(error)", at: 0)
        }
      }
      app.say(Set(notes).count == 1 ? notes[0] : notes.joined(separator: ". "))
    } catch {
      app.say("Failed: \(error)")
    }
  }

  /// The gap before the card at this height, or `nil` below the last.
  private func gap(at y: Double) -> Int? {
    cards.children.map { $0.span(in: cards) }.firstIndex { y < ($0.lowerBound + $0.upperBound) / 2 }
  }

  private func mark(_ gap: Int?) {
    for (index, card) in cards.children.enumerated() {
      (index == gap ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(card, "before")
    }
  }

  private static func card(_ title: String, _ detail: String, ticks: Bool) -> Widget {
    let text = stack([label(title, "title")] + (detail.isEmpty ? [] : [label(detail, "detail")]), spacing: 2)
      .expanding()
    gtk_widget_set_valign(text, GTK_ALIGN_CENTER)
    return stack((ticks ? [gtk_check_button_new()] : []) + [text], across: true).styled("card")
  }
}
