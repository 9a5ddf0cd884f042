#if GTK
  @_exported import CGTK
  @_exported import FerryDragAndDrop

  /// Carries items through GTK 4's drags and its clipboard.
  ///
  /// Make one after `gtk_init`, and run GLib's main loop from a synchronous `main`. From then on, main-actor tasks run
  /// inside that loop.
  @MainActor
  public final class GTKBridge {
    /// A GTK widget.
    public typealias Widget = UnsafeMutablePointer<GtkWidget>

    /// The resolver that encodes and detects.
    public let resolver: Resolver
    /// How long a peer may stay silent before a read fails.
    public var timeout: Duration = .seconds(30)
    /// Called when another app has asked for an item, with what it lost or why it got nothing.
    public var onExport: (Result<TransferReport, any Error>) -> Void = { _ in }

    /// The drag that this process has in the air. A pointer can carry only one.
    static var localSession: ItemDragSession?

    private static let mainQueueSource: guint = g_unix_fd_add_full(
      G_PRIORITY_DEFAULT, _dispatch_get_main_queue_handle_4CF(), G_IO_IN,
      { descriptor, _, _ in
        var count: UInt64 = 0
        _ = read(descriptor, &count, 8)
        _dispatch_main_queue_callback_4CF(nil)
        return 1
      }, nil, nil)

    /// Makes a bridge.
    public init(resolver: Resolver) {
      self.resolver = resolver
      _ = Self.mainQueueSource
    }
  }

  /// Hands a Swift value to C as a retained pointer.
  final class Box<Value> {
    let value: Value

    init(_ value: Value) { self.value = value }

    static func retain(_ value: Value) -> gpointer { Unmanaged.passRetained(Box(value)).toOpaque() }
    static func value(_ pointer: gpointer) -> Value { Unmanaged<Box>.fromOpaque(pointer).takeUnretainedValue().value }
    static func take(_ pointer: gpointer) -> Value { Unmanaged<Box>.fromOpaque(pointer).takeRetainedValue().value }
  }

  func release(_ box: gpointer?) {
    if let box { Unmanaged<AnyObject>.fromOpaque(box).release() }
  }

  /// Connects a C function, whose last argument is then a ``Box`` of `value` for as long as `object` lives.
  @MainActor func connect<Function, Value>(
    _ object: OpaquePointer?, _ signal: String, _ value: Value, _ function: Function
  ) {
    g_signal_connect_data(
      gpointer(object), signal, unsafeBitCast(function, to: GCallback.self), Box.retain(value),
      { pointer, _ in release(pointer) }, GConnectFlags(rawValue: 0))
  }

  extension TypeTree {
    /// Stands before the identifier of a type that has no MIME type, so that two Ferry apps can still exchange it.
    private static let privatePrefix: String = "application/x-ferry."

    /// The MIME types under which to offer `types`, in their order.
    func offers(of types: [ContentType]) -> [(mimeType: String, type: ContentType)] {
      types.flatMap { type -> [(String, ContentType)] in
        guard type.mimeTypes.isEmpty else { return type.mimeTypes.map { ($0, type) } }
        let isCovered = types.contains {
          $0 != type && (type.conforms(to: $0) || $0.conforms(to: type)) && !$0.mimeTypes.isEmpty
        }
        return isCovered ? [] : [(Self.privatePrefix + type.identifier, type)]
      }
    }

    func type(offeredAs mimeType: String) -> ContentType {
      guard mimeType.hasPrefix(Self.privatePrefix) else { return type(mimeType: mimeType) }
      let identifier = String(mimeType.dropFirst(Self.privatePrefix.count))
      return type(identifier: identifier) ?? ContentType(identifier, conformingTo: [.data])
    }
  }
#endif
