#if GTK
  import CGTK
  import FerryDragAndDrop

  extension GTKBridge {
    private static let looksAtClipboard: Int = 60
    private static let timeBetweenLooks: Duration = .milliseconds(50)

    /// Lets a widget take drops.
    ///
    /// A drag from this process arrives as its own session, without encoding. One from another app is a single item,
    /// or an item for each file. What files are is known only once they are dropped, so they are let in while hovering.
    ///
    /// - Parameters:
    ///   - widget: The widget.
    ///   - update: Says what a drop at this place in the widget would do.
    ///   - exit: Called when the drag leaves or is dropped.
    ///   - perform: Gets the drag, or why it could not be had. It must load the items before it returns.
    public func addDropTarget(
      to widget: Widget, update: @escaping (ItemDragSession, _ x: Double, _ y: Double) -> ProposedDrop,
      exit: @escaping () -> Void = {},
      perform: @escaping @MainActor (Result<ItemDragSession, any Error>, _ x: Double, _ y: Double) async -> Void
    ) {
      typealias Handler = (OpaquePointer, Double, Double) -> UInt32
      typealias Callback = @MainActor @convention(c) (OpaquePointer, OpaquePointer, Double, Double, gpointer) -> UInt32
      let hover: Handler = { [self] drop, x, y in
        let peer = Peer(drop, isDrop: true, bridge: self)
        let local = Self.session(of: drop)
        let operation = update(local ?? ItemDragSession(external: [peer.item]), x, y).operation
        if operation == .forbidden && local == nil && peer.mayHoldFiles { return GDK_ACTION_COPY.rawValue }
        switch operation {
        case .move: return GDK_ACTION_MOVE.rawValue
        case .copy: return GDK_ACTION_COPY.rawValue
        default: return 0
        }
      }
      let land: Handler = { [self] drop, x, y in
        let peer = Peer(drop, isDrop: true, bridge: self)
        let local = Self.session(of: drop)
        let action = hover(drop, x, y)
        exit()
        // GTK leaves its highlight on after a drop from a GTK 3 app.
        gtk_widget_unset_state_flags(widget, GTK_STATE_FLAG_DROP_ACTIVE)
        guard action != 0 else { return 0 }
        Task {
          var outcome = local.map(Result<ItemDragSession, any Error>.success)
          do {
            if outcome == nil { outcome = .success(ItemDragSession(external: try await peer.items())) }
          } catch {
            outcome = .failure(error)
          }
          if let outcome { await perform(outcome, x, y) }
          // Only ever a copy, since a source that hears of a move may delete what never arrived.
          peer.finish(GDK_ACTION_COPY)
        }
        return 1
      }
      let callback: Callback = { _, drop, x, y, box in Box<Handler>.value(box)(drop, x, y) }
      let onLeave: @MainActor @convention(c) (OpaquePointer, OpaquePointer, gpointer) -> Void = {
        Box<() -> Void>.value($2)()
      }
      let onAccept: @MainActor @convention(c) (OpaquePointer, OpaquePointer, gpointer) -> gboolean = { _, _, _ in 1 }
      let target = gtk_drop_target_async_new(
        nil, GdkDragAction(rawValue: GDK_ACTION_COPY.rawValue | GDK_ACTION_MOVE.rawValue))
      connect(target, "accept", (), onAccept)
      connect(target, "drag-enter", hover, callback)
      connect(target, "drag-motion", hover, callback)
      connect(target, "drag-leave", exit, onLeave)
      connect(target, "drop", land, callback)
      gtk_widget_add_controller(widget, target)
    }

    /// What the clipboard holds: one item, or one for each file. Only the representation that is loaded gets read.
    ///
    /// Wayland shows the clipboard only to the app that has the keyboard. If this one has no window, it gets an
    /// invisible one for as long as the items live.
    ///
    /// - Throws: `TransferError` if the clipboard is empty, or its files cannot be read.
    public func paste() async throws -> [ItemProvider] {
      let clipboard = try Self.clipboard()
      let focus = FocusWindow(ifNeededOn: gdk_clipboard_get_display(clipboard))
      // Just after start-up, the formats have yet to arrive.
      for _ in 0..<Self.looksAtClipboard {
        let peer = Peer(clipboard, isDrop: false, bridge: self, focus: focus)
        if !peer.isEmpty { return try await peer.items() }
        try await Task.sleep(for: Self.timeBetweenLooks)
      }
      guard focus?.hasKeyboard != false else {
        throw TransferError(.unavailable, "Wayland shows the clipboard only to a window with the focus, and gave none")
      }
      throw TransferError(.unavailable, "the clipboard is empty")
    }

    private static func session(of drop: OpaquePointer) -> ItemDragSession? {
      gdk_drop_get_drag(drop) == nil ? nil : localSession
    }
  }
#endif
