extension Cancellation {
  /// The same bytes, from a source that throws once the transfer is cancelled.
  func watch(_ source: ByteSource) -> ByteSource {
    ByteSource {
      try self.check()
      return try source.read()
    }
  }

  /// A sink that passes bytes on, and throws once the transfer is cancelled.
  func watch(_ sink: ByteSink) -> ByteSink {
    ByteSink {
      try self.check()
      try sink.write($0)
    } close: {
      try sink.close()
    }
  }
}
