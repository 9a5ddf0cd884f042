import Ferry

extension Markup {
  /// Takes markup apart, so that its bulk can wait in a `Spool`.
  ///
  /// The packer keeps each structure of elements once, which a file's records mostly share, and hands out the text.
  @_spi(Plugins) public struct Packer {
    private struct Spelling: Hashable {
      let name: Name
      let prefix: String?
    }

    private enum Step: Hashable {
      case start(Int)
      case attribute(Int)
      case text, comment, instruction, end
    }

    private var shapes: [Shape] = []
    private var numbersOfObjects: [ObjectIdentifier: Int] = [:]
    private var numbersOfStructures: [[Step]: Int] = [:]
    private var numbersOfNames: [Spelling: Int] = [:]

    /// Makes a packer that knows no structure yet.
    public init() {}

    /// The two things from which this packer can put the markup together again.
    public mutating func pack(_ markup: Markup) -> (structure: Int, text: Data) {
      (markup.shape.map { number(of: $0) } ?? shapes.startIndex - 1, markup.values)
    }

    /// The markup for which ``pack(_:)`` gave these.
    public func unpack(structure: Int, text: Data) -> Markup {
      shapes.indices.contains(structure) ? Markup(shape: shapes[structure], values: text) : Markup()
    }

    private mutating func number(of shape: Shape) -> Int {
      if let known = numbersOfObjects[ObjectIdentifier(shape)] { return known }
      let structure = shape.tokens.map { step(for: $0) }
      if let known = numbersOfStructures[structure] { return known }
      // Only an object that is kept has an identity that no other can get.
      numbersOfObjects[ObjectIdentifier(shape)] = shapes.count
      numbersOfStructures[structure] = shapes.count
      shapes.append(shape)
      return shapes.count - 1
    }

    private mutating func step(for token: Token) -> Step {
      switch token {
      case .start(let name, _): .start(number(of: name.name))
      case .attribute(let name): .attribute(number(of: name.name))
      case .text: .text
      case .comment: .comment
      case .instruction: .instruction
      case .end: .end
      }
    }

    private mutating func number(of name: Name) -> Int {
      let spelling = Spelling(name: name, prefix: name.prefix)
      if let known = numbersOfNames[spelling] { return known }
      let number = numbersOfNames.count
      numbersOfNames[spelling] = number
      return number
    }
  }
}
