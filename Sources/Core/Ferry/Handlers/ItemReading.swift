/// A type that can be read from bytes. Apple's counterpart is `NSItemProviderReading`.
///
/// It can be loaded through any resolver, without a plugin.
public protocol ItemReading: Sendable {
  /// A reader for each type. Their order decides only between routes of equal fidelity.
  static var readers: [Reader<Self>] { get }
}

/// A type that can be written as bytes. Apple's counterpart is `NSItemProviderWriting`.
///
/// An item made from such a value offers its writers' types through any resolver, without a plugin.
public protocol ItemWriting: Sendable {
  /// A writer for each type. Their order decides only between routes of equal fidelity.
  static var writers: [Writer<Self>] { get }
}
