import Ferry

extension Array where Element: Sendable {
  /// What `transform` makes of each element, in order, with as many at work as there are cores.
  func mapInParallel<Output: Sendable>(
    progress: ((Double) -> Void)? = nil, _ transform: @escaping @Sendable (Element) async throws -> Output
  ) async throws -> [Output] {
    try await withThrowingTaskGroup(of: (Int, Output).self) { group in
      var waiting = enumerated().makeIterator()
      func startNext() {
        guard let (index, element) = waiting.next() else { return }
        group.addTask { (index, try await transform(element)) }
      }
      for _ in 0..<ProcessInfo.processInfo.activeProcessorCount { startNext() }
      var outputs: [Int: Output] = [:]
      while let (index, output) = try await group.next() {
        outputs[index] = output
        progress?(Double(outputs.count) / Double(count))
        startNext()
      }
      return indices.compactMap { outputs[$0] }
    }
  }
}
