#if GTK
  import CGTK

  /// An invisible window that takes the keyboard for an app without one, since Wayland shows no other the clipboard.
  @MainActor
  final class FocusWindow {
    /// GTK draws nothing at all at 0, and a window without a picture gets no focus.
    private static let leastOpacity: Double = 0.01

    private let window: UnsafeMutablePointer<GtkWindow>

    init?(ifNeededOn display: OpaquePointer) {
      let kind = String(cString: g_type_name_from_instance(UnsafeMutablePointer(display)))
      guard kind == "GdkWaylandDisplay", g_list_model_get_n_items(gtk_window_get_toplevels()) == 0 else { return nil }
      let widget: GTKBridge.Widget = gtk_window_new()
      window = UnsafeMutablePointer(OpaquePointer(widget))
      gtk_window_set_decorated(window, 0)
      gtk_window_set_default_size(window, 1, 1)
      gtk_widget_set_opacity(widget, Self.leastOpacity)
      gtk_window_present(window)
    }

    isolated deinit { gtk_window_destroy(window) }

    var hasKeyboard: Bool { gtk_window_is_active(window) != 0 }
  }
#endif
