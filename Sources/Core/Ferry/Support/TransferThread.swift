#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// Starts the thread on which one transfer blocks.
///
/// It is no pool's thread, since a pool has only so many, and the app's own queues and timers need those too.
enum TransferThread {
  private final class Work {
    let body: @Sendable () -> Void

    init(_ body: @escaping @Sendable () -> Void) { self.body = body }
  }

  /// What a main thread has on Linux. Others get far less by default on musl and on Apple's platforms.
  private static let smallestStack: Int = 8 << 20
  private static let stackPerLevel: Int = 32 << 10

  /// Runs `body` with a stack for so many levels of nesting, of which only the part that it uses takes memory.
  ///
  /// - Returns: `false` if the system has no thread left.
  static func start(nesting levels: Int, _ body: @escaping @Sendable () -> Void) -> Bool {
    let stackSize = max(smallestStack, levels * stackPerLevel)
    var attributes = pthread_attr_t()
    pthread_attr_init(&attributes)
    defer { pthread_attr_destroy(&attributes) }
    pthread_attr_setstacksize(&attributes, stackSize)
    pthread_attr_setdetachstate(&attributes, Int32(PTHREAD_CREATE_DETACHED))

    #if canImport(Glibc)
      var thread = pthread_t()
    #else
      var thread: pthread_t?
    #endif
    let work = Unmanaged.passRetained(Work(body))
    let status = pthread_create(&thread, &attributes, { TransferThread.run($0) }, work.toOpaque())
    if status != 0 { work.release() }
    return status == 0
  }

  private static func run(_ work: UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer? {
    if let work { Unmanaged<Work>.fromOpaque(work).takeRetainedValue().body() }
    return nil
  }
}
