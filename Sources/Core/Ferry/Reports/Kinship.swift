/// What ties records together that a format keeps apart, as a table has a row for a cache and one for each child.
///
/// A dependent stays with its head in the tool's `--where`. And `unique` merges records of different types that have
/// one key, if a converter that combines records leads from one type to the other.
public struct Kinship: Hashable, Sendable {
  let key: String
  let isHead: Bool

  /// That of the record which is known by `key`, such as a cache's code.
  public static func head(_ key: String) -> Kinship { Kinship(key: key, isHead: true) }

  /// That of a record which belongs to the one that is known by `key`.
  public static func dependent(of key: String) -> Kinship { Kinship(key: key, isHead: false) }
}
