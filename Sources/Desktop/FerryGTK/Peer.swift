#if GTK
  import CGTK
  @_spi(Plugins) import Ferry
  @_spi(Plugins) import FerryBasics

  /// What another app has on offer, in a drag or on the clipboard.
  @MainActor
  final class Peer {
    private static let uriList: String = "text/uri-list"

    private let object: OpaquePointer
    private let isDrop: Bool
    private let bridge: GTKBridge
    private let mimeTypes: [String]
    /// What keeps the offer alive, if the app has no window of its own for that.
    private let focus: FocusWindow?
    private var isFinished: Bool = false

    /// - Parameter object: A `GdkDrop` or a `GdkClipboard`.
    init(_ object: OpaquePointer, isDrop: Bool, bridge: GTKBridge, focus: FocusWindow? = nil) {
      self.focus = focus
      self.object = object
      self.isDrop = isDrop
      self.bridge = bridge
      var count: gsize = 0
      let list = gdk_content_formats_get_mime_types(
        isDrop ? gdk_drop_get_formats(object) : gdk_clipboard_get_formats(object), &count)
      mimeTypes = (0..<Int(count)).compactMap { list?[$0].map(String.init(cString:)) }
      g_object_ref(gpointer(object))
    }

    isolated deinit { g_object_unref(gpointer(object)) }

    var isEmpty: Bool { mimeTypes.isEmpty }
    var mayHoldFiles: Bool { mimeTypes.contains(Self.uriList) }

    /// The offer as one item, of which nothing is read yet.
    var item: ItemProvider {
      var item: ItemProvider = ItemProvider()
      var seen: Set<ContentType> = []
      // Text that names its charset goes before text that leaves it to be guessed.
      for mimeType in mimeTypes.filter({ $0 != "text/plain" }) + mimeTypes.filter({ $0 == "text/plain" }) {
        let type = bridge.resolver.types.type(offeredAs: mimeType)
        if seen.insert(type).inserted { item.offer(type) { try await self.read(mimeType) } }
      }
      return item
    }

    /// An item for each file, if the offer is a list of files, and else the offer itself.
    func items() async throws -> [ItemProvider] {
      guard mayHoldFiles else { return [item] }
      // Some apps leave a name's bytes as they are, which need not be UTF-8.
      let list = try await read(Self.uriList).map { byte in
        Unicode.ASCII.isASCII(byte) ? String(UnicodeScalar(byte)) : "%" + String(byte, radix: 16)
      }
      let lines = list.joined().lines.compactMap(\.trimmed.nonBlank).filter { !$0.hasPrefix("#") }
      let files = lines.compactMap { URL(string: $0) }.filter(\.isFileURL)
      guard !files.isEmpty, files.count == lines.count else { return [item] }
      return try await Task.detached { [resolver = bridge.resolver] in
        try files.map { try resolver.item(contentsOf: $0) }
      }.value
    }

    /// Ends a drop. GTK would never answer a read after this, so those are refused.
    func finish(_ action: GdkDragAction) {
      isFinished = true
      gdk_drop_finish(object, action)
    }

    private func read(_ mimeType: String) async throws -> Data {
      guard !isFinished else {
        throw TransferError(.io, "the drop is over", advice: "load its items before the drop handler returns")
      }
      var wanted = [g_intern_string(mimeType), nil]
      let stream = try await perform(timeout: bridge.timeout) { cancellable, callback, state in
        (isDrop ? gdk_drop_read_async : gdk_clipboard_read_async)(
          object, &wanted, G_PRIORITY_DEFAULT, cancellable, callback, state)
      } finish: { [self] result, error in
        (isDrop ? gdk_drop_read_finish : gdk_clipboard_read_finish)(object, result, nil, error)
      }
      defer { g_object_unref(stream) }
      var data = Data()
      while true {
        let chunk = try await perform(timeout: bridge.timeout) { cancellable, callback, state in
          g_input_stream_read_bytes_async(stream, 1 << 20, G_PRIORITY_DEFAULT, cancellable, callback, state)
        } finish: { result, error in
          g_input_stream_read_bytes_finish(stream, result, error)
        }
        defer { g_bytes_unref(chunk) }
        guard let start = g_bytes_get_data(chunk, nil), g_bytes_get_size(chunk) > 0 else { break }
        data.append(start.assumingMemoryBound(to: UInt8.self), count: Int(g_bytes_get_size(chunk)))
        guard data.count <= Limit.bufferSize.defaultValue else {
          throw Limit.bufferSize.error(at: Limit.bufferSize.defaultValue)
        }
      }
      // That is how a sender's failure arrives.
      guard !data.isEmpty else { throw TransferError(.io, "the other app sent nothing as \(mimeType)") }
      return data
    }
  }
#endif
