extension Character {
  private static let plainLetters: [Character: Character] = Dictionary(
    uniqueKeysWithValues: zip("àáâãäåçèéêëìíîïñòóôõöøùúûüýÿ", "aaaaaaceeeeiiiinoooooouuuuyy"))

  /// A small letter of Western Europe without its accent, and any other character as it is.
  @_spi(Plugins) public var withoutAccent: Character { isASCII ? self : Self.plainLetters[self] ?? self }
}
