// Plain GTK, with nothing of Ferry's in it.
@_exported import FerryGTK
@_exported import FerryStandard

package typealias Widget = UnsafeMutablePointer<GtkWidget>

extension Widget {
  /// The same object as another GTK class.
  package func cast<Class>() -> UnsafeMutablePointer<Class> {
    UnsafeMutableRawPointer(self).assumingMemoryBound(to: Class.self)
  }
  package var opaque: OpaquePointer { OpaquePointer(self) }
  package var children: [Widget] {
    gtk_widget_get_first_child(self).map { Array(sequence(first: $0, next: gtk_widget_get_next_sibling)) } ?? []
  }

  package func styled(_ name: String) -> Widget {
    gtk_widget_add_css_class(self, name)
    return self
  }

  package func expanding() -> Widget {
    gtk_widget_set_hexpand(self, 1)
    return self
  }

  package func setChildren(_ widgets: [Widget]) {
    for child in children { gtk_box_remove(cast(), child) }
    for widget in widgets { gtk_box_append(cast(), widget) }
  }

  /// Where the widget's top and bottom are within another.
  package func span(in other: Widget) -> ClosedRange<Double> {
    var bounds = graphene_rect_t()
    _ = gtk_widget_compute_bounds(self, other, &bounds)
    return Double(bounds.origin.y)...Double(bounds.origin.y + bounds.size.height)
  }
}

package func label(_ text: String, _ style: String = "body") -> Widget {
  let label: Widget = gtk_label_new(text)
  gtk_label_set_xalign(label.opaque, 0)
  gtk_label_set_ellipsize(label.opaque, PANGO_ELLIPSIZE_END)
  gtk_label_set_max_width_chars(label.opaque, 12)
  return label.styled(style)
}

package func stack(_ children: [Widget], across: Bool = false, spacing: Int32 = 8) -> Widget {
  let box: Widget = gtk_box_new(across ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL, spacing)
  box.setChildren(children)
  return box
}

private let style: String = """
  window { background: #f4f5f7; color: #1f2933; font-size: 13px; }
  .page { padding: 14px; }
  .heading { font-size: 15px; font-weight: bold; min-height: 24px; }
  .lane { background: #e3e7ec; border-radius: 10px; padding: 8px; }
  .card { background: white; border-radius: 8px; padding: 8px 12px; min-height: 36px; box-shadow: 0 1px 2px rgba(0,0,0,.15); }
  .before { box-shadow: 0 -4px 0 #2f80ed; }
  .title { font-weight: bold; }
  .detail, .status { color: #5f6b7a; font-size: 12px; }
  .status { min-height: 34px; }
  """

/// Shows a window, and runs until it is closed.
package func runWindow(_ title: String, width: Int32, height: Int32, content: [Widget]) {
  let window: Widget = gtk_window_new()
  let css: UnsafeMutablePointer<GtkCssProvider> = gtk_css_provider_new()
  gtk_css_provider_load_from_data(css, style, -1)
  gtk_style_context_add_provider_for_display(
    gdk_display_get_default(), OpaquePointer(css), guint(GTK_STYLE_PROVIDER_PRIORITY_APPLICATION))
  gtk_window_set_title(window.cast(), title)
  gtk_window_set_default_size(window.cast(), width, height)
  gtk_window_set_child(window.cast(), stack(content).styled("page"))
  gtk_window_present(window.cast())
  while g_list_model_get_n_items(gtk_window_get_toplevels()) > 0 { g_main_context_iteration(nil, 1) }
}

/// Writes a line to standard output at once, for whoever watches.
package func log(_ line: String) {
  print(line)
  fflush(nil)
}
