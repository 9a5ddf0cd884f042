#if GTK
  import CGTK
  import Ferry

  /// Awaits one of GIO's asynchronous calls. A timeout or a cancellation ends the wait, whether or not GIO calls back.
  @MainActor
  func perform<Output>(
    timeout: Duration?, start: (UnsafeMutablePointer<GCancellable>?, GAsyncReadyCallback, gpointer) -> Void,
    finish: @escaping (OpaquePointer?, UnsafeMutablePointer<UnsafeMutablePointer<GError>?>) -> Output
  ) async throws -> Output {
    typealias Completion = (OpaquePointer?) -> Void
    let promise = Promise<Void>()
    let cancellable = g_cancellable_new()
    var output: Output?
    let completion: Completion = { result in
      var error: UnsafeMutablePointer<GError>?
      output = finish(result, &error)
      guard let error else { return promise.resolve(.success(())) }
      promise.resolve(
        .failure(
          TransferError(.io, "the exchange with the other app failed: \(String(cString: error.pointee.message))")))
      g_error_free(error)
    }
    start(cancellable, { _, result, state in state.map(Box<Completion>.take)?(result) }, Box.retain(completion))
    let timer = timeout.map { timeout in
      Task {
        try await Task.sleep(for: timeout)
        promise.resolve(.failure(TransferError(.io, "the other app does not answer")))
      }
    }
    defer {
      timer?.cancel()
      if output == nil { g_cancellable_cancel(cancellable) }
      g_object_unref(cancellable)
    }
    try await promise.value()
    guard let output else { throw CancellationError() }
    return output
  }
#endif
