@_spi(Plugins) import FerryBasics

extension Resolver {
  /// Reads the items whole, and says what is in them. It needs no record type.
  ///
  /// Where an item can be read in several ways, the one that finds the most counts.
  ///
  /// - Throws: `TransferError` if an item is malformed, or no plugin reads records in it.
  public func survey(_ items: [ItemProvider], options: TransferOptions = TransferOptions()) async throws -> Survey {
    var whole = Survey()
    for item in items { whole.add(try await survey(item, options: options)) }
    whole.edits = edits(suiting: whole.recordTypes, with: whole.facets)
    return whole
  }

  private func survey(_ item: ItemProvider, options: TransferOptions) async throws -> Survey {
    var surveys: [Survey] = []
    var failures: [TransferError] = []
    // Any picture can become a record, and so holds none.
    for offer in item.singleOffers where offer.types.first?.conforms(to: .image) != true {
      for reading in readings(of: offer) {
        do {
          surveys.append(try await survey(offer, as: reading, options: options))
        } catch let error as TransferError {
          failures.append(error)
        }
      }
    }
    guard let best = surveys.max(by: { $0.richness < $1.richness }) else { throw failure(of: item, among: failures) }
    return best
  }

  private func survey(_ item: ItemProvider, as reading: Reading, options: TransferOptions) async throws -> Survey {
    // Reading is much slower when it must be ready to salvage, and most files are sound.
    var strict = options
    strict.salvages = false
    if options.salvages, item.canBeReadAgain, let sound = try? await survey(item, as: reading, options: strict) {
      return sound
    }
    let survey = Locked(Survey())
    let report = try await inspect(item, as: reading, options: options) { record in survey.withLock { $0.add(record) } }
    survey.withLock { $0.losses = report.losses }
    return survey.withLock(\.self)
  }

  /// Where each family misses something else, as in a table with unknown headings, no one of them speaks for all.
  private func failure(of item: ItemProvider, among failures: [TransferError]) -> TransferError {
    guard let first = failures.first else { return cannotRead(item) }
    let sharesAdvice = first.advice != nil && failures.allSatisfy { $0.advice == first.advice }
    guard sharesAdvice, failures.contains(where: { $0.message != first.message }) else { return first }
    return TransferError(first.code, cannotRead(item).message, advice: first.advice)
  }

  private func cannotRead(_ item: ItemProvider) -> TransferError {
    let type = item.types.first ?? .data
    let message = "\(item.label ?? "the input") is \(type.nameForPeople.withArticle), in which Ferry finds no records"
    let names = commonTypes.keys.filter { !$0.conforms(to: .image) }.compactMap(\.preferredExtension).sorted()
      .withoutRepeats
    return TransferError(
      .noRoute, message, advice: types.advice[type] ?? names.listed.nonBlank.map { "it reads \($0), among others" })
  }
}
