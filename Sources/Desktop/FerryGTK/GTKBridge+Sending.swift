#if GTK
  import CGTK
  import FerryDragAndDrop

  extension GTKBridge {
    /// Lets drags start on a widget.
    ///
    /// Another app gets the items merged, in the one type that it asks for, and only ever a copy. So no row is deleted
    /// on another process's word.
    ///
    /// - Parameters:
    ///   - widget: The widget.
    ///   - begin: Given the pointer's place in the widget, returns the drag and a widget to picture it by, or `nil`.
    public func addDragSource(
      to widget: Widget, begin: @escaping (_ x: Double, _ y: Double) -> (session: ItemDragSession, icon: Widget)?
    ) {
      typealias Prepare = (OpaquePointer, Double, Double) -> UnsafeMutablePointer<GdkContentProvider>?
      let source = gtk_drag_source_new()
      gtk_drag_source_set_actions(source, GdkDragAction(rawValue: GDK_ACTION_COPY.rawValue | GDK_ACTION_MOVE.rawValue))
      let prepare: Prepare = { [self] source, x, y in
        guard let (session, icon) = begin(x, y), !session.items.isEmpty else { return nil }
        Self.localSession = session
        let picture = gtk_widget_paintable_new(icon)
        gtk_drag_source_set_icon(source, picture, -8, -8)
        g_object_unref(gpointer(picture))
        return contentProvider { session.items.map(\.provider) }
      }
      let onPrepare:
        @MainActor @convention(c) (OpaquePointer, Double, Double, gpointer) -> UnsafeMutablePointer<GdkContentProvider>? =
          {
            Box<Prepare>.value($3)($0, $1, $2)
          }
      let onEnd: @MainActor @convention(c) (OpaquePointer, OpaquePointer, gboolean, gpointer) -> Void = { _, _, _, _ in
        GTKBridge.localSession.take()?.end()
      }
      connect(source, "prepare", prepare, onPrepare)
      connect(source, "drag-end", (), onEnd)
      gtk_widget_add_controller(widget, source)
    }

    /// Puts items on the clipboard, where they last as long as this process or until another takes it.
    ///
    /// - Throws: `TransferError` if there is no display, or the items can be had as nothing.
    public func copy(_ items: [ItemProvider]) throws {
      guard !offers(of: items).isEmpty else {
        throw TransferError(.noRoute, "there is nothing that another app could paste")
      }
      let clipboard = try Self.clipboard()
      let provider = contentProvider { items }
      defer { g_object_unref(provider) }
      guard gdk_clipboard_set_content(clipboard, provider) != 0 else {
        throw TransferError(.io, "the clipboard cannot be claimed")
      }
    }

    /// Whether the clipboard holds what this process has put there.
    public var ownsClipboard: Bool { (try? Self.clipboard()).map(gdk_clipboard_is_local) == 1 }

    static func clipboard() throws -> OpaquePointer {
      guard let display = gdk_display_get_default() else { throw TransferError(.io, "there is no display") }
      return gdk_display_get_clipboard(display)
    }

    private func offers(of items: [ItemProvider]) -> [(mimeType: String, type: ContentType)] {
      // Another app takes an offer as a promise, and has no second choice when it fails.
      let certain = resolver.offers(for: items.map(\.forOtherProcesses)).filter { !$0.mayFail }
      return resolver.types.offers(of: certain.map(\.type))
    }

    private func contentProvider(_ items: @escaping () -> [ItemProvider]) -> UnsafeMutablePointer<GdkContentProvider> {
      let offers = offers(of: items())
      return LazyContent(mimeTypes: offers.map(\.mimeType)) { [self] mimeType in
        do {
          guard let type = offers.first(where: { $0.mimeType == mimeType })?.type else {
            throw TransferError(.noRoute, "\(mimeType) is not on offer")
          }
          let loaded = try await resolver.data(from: items().map(\.forOtherProcesses), as: type)
          onExport(.success(loaded.report))
          return loaded.value
        } catch {
          onExport(.failure(error))
          throw error
        }
      }.makeProvider()
    }
  }
#endif
