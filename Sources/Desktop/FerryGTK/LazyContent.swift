#if GTK
  import CGTK
  import Ferry

  /// A `GdkContentProvider` that encodes only what is asked for.
  @MainActor
  struct LazyContent {
    private typealias Provider = UnsafeMutablePointer<GdkContentProvider>
    private static let key: String = "dev.ferry.content"

    let mimeTypes: [String]
    let encode: (String) async throws -> Data

    private static let providerType: GType = g_type_register_static_simple(
      gdk_content_provider_get_type(), "FerryContentProvider", guint(MemoryLayout<GdkContentProviderClass>.size),
      { pointer, _ in pointer.map { install(in: $0.assumingMemoryBound(to: GdkContentProviderClass.self)) } },
      guint(MemoryLayout<GdkContentProvider>.size), nil, GTypeFlags(rawValue: 0))

    /// A new reference.
    func makeProvider() -> UnsafeMutablePointer<GdkContentProvider> {
      let object: UnsafeMutablePointer<GObject> = g_object_new_with_properties(Self.providerType, 0, nil, nil)
      g_object_set_data_full(object, Self.key, Box.retain(self)) { release($0) }
      return UnsafeMutableRawPointer(object).assumingMemoryBound(to: GdkContentProvider.self)
    }

    private static func content(of provider: Provider?) -> LazyContent? {
      g_object_get_data(UnsafeMutableRawPointer(provider)?.assumingMemoryBound(to: GObject.self), key).map(
        Box<LazyContent>.value)
    }

    private static func install(in methods: UnsafeMutablePointer<GdkContentProviderClass>) {
      methods.pointee.ref_formats = { provider in
        let builder = gdk_content_formats_builder_new()
        for mimeType in LazyContent.content(of: provider)?.mimeTypes ?? [] {
          gdk_content_formats_builder_add_mime_type(builder, mimeType)
        }
        return gdk_content_formats_builder_free_to_formats(builder)
      }
      methods.pointee.write_mime_type_async = { provider, mimeType, stream, _, cancellable, callback, data in
        let task = g_task_new(provider, cancellable, callback, data)
        let content = LazyContent.content(of: provider)
        let mimeType = mimeType.map(String.init(cString:)) ?? ""
        g_object_ref(stream)
        Task { @MainActor in
          do {
            try await LazyContent.write(content?.encode(mimeType) ?? Data(), to: stream)
            g_task_return_boolean(task, 1)
          } catch {
            g_task_return_error(
              task, g_error_new_literal(g_io_error_quark(), gint(G_IO_ERROR_FAILED.rawValue), "\(error)"))
          }
          g_object_unref(stream)
          g_object_unref(gpointer(task))
        }
      }
      methods.pointee.write_mime_type_finish = { _, result, error in g_task_propagate_boolean(result, error) }
    }

    private static func write(_ data: Data, to stream: UnsafeMutablePointer<GOutputStream>?) async throws {
      let bytes = data.withUnsafeBytes { g_bytes_new($0.baseAddress, gsize($0.count)) }
      defer { g_bytes_unref(bytes) }
      _ = try await perform(timeout: nil) { cancellable, callback, state in
        g_output_stream_write_all_async(
          stream, g_bytes_get_data(bytes, nil), gsize(data.count), G_PRIORITY_DEFAULT, cancellable, callback, state)
      } finish: { result, error in
        g_output_stream_write_all_finish(stream, result, nil, error)
      }
    }
  }
#endif
