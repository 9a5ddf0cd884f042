import FerryStandard
import Foundation

/// What the page asks for.
struct Order: Decodable, Sendable {
  /// For each item, its files: one, or the forms in which a clipboard has offered it.
  let items: [[String]]
  var salvages: Bool?
  var isUnique: Bool?
  var edits: [String]?
  var options: [String: String]?
  /// The identifier of the type to write.
  var type: String?
}

/// All that the server asks of Ferry. It names no format.
struct Work: Sendable {
  private let order: Order
  private let resolver: Resolver
  private let items: [ItemProvider]
  private var options: TransferOptions

  init(_ order: Order, _ store: Store, _ resolver: Resolver, progress: @escaping Job.Progress) throws {
    guard !order.items.isEmpty, !order.items.contains([]) else { throw Refusal(400, "Add a file first.") }
    self.order = order
    self.resolver = resolver
    items = try order.items.map { try Self.item(of: $0.map(store.file), resolver) }
    options = TransferOptions(rewrites: true, salvages: order.salvages ?? false, progress: progress)
    for (name, value) in order.options ?? [:] { options.set(name, to: value) }
  }

  /// What is in the files, and what can be done with it. Damage is described, and is no error.
  func survey() async throws -> Contents {
    var options = options
    options.salvages = true
    let survey = try await resolver.survey(items, options: options)
    let types = resolver.availableTypes(for: items).filter { $0.preferredExtension != nil }
    return Contents(survey, types: types, common: resolver.commonTypes)
  }

  /// What writing one type would lose.
  func rehearse() async throws -> Outcome {
    Outcome(try await resolver.rehearse(staged(), as: target(), options: options))
  }

  func convert(into store: Store) async throws -> Outcome {
    let type = try target()
    let named = items.count == 1 ? items[0] : ItemProvider(suggestedName: "merged")
    let label = StoredFile.Label(mediaType: type.preferredMIMEType, disposition: named.contentDisposition(for: type))
    let file = try StoredFile(label, in: store.room)
    let chunks = resolver.bytes(from: try staged(), as: type, options: options)
    for try await chunk in chunks { try file.append(chunk) }
    try Task.checkCancellation()
    var outcome = Outcome(chunks.report)
    outcome.file = Outcome.File(id: store.add(file), name: named.fileName(for: type))
    return outcome
  }

  /// How the last item differs from the others.
  func compare() async throws -> Differences {
    guard items.count > 1, let last = items.last else { throw Refusal(400, "Add another file to compare with.") }
    return Differences(try await resolver.compare(items.dropLast(), with: last, options: options))
  }

  private func staged() throws -> [ItemProvider] {
    try resolver.editing(order.isUnique == true ? items.unique() : items, with: order.edits ?? [])
  }

  private func target() throws -> ContentType {
    guard let type = order.type.flatMap(resolver.types.type(named:)) else {
      throw Refusal(400, "There is no such format.")
    }
    return type
  }

  /// A file is what its content shows. The forms of something pasted are one item, and the resolver chooses among them.
  private static func item(of files: [StoredFile], _ resolver: Resolver) throws -> ItemProvider {
    let forms = try files.map { file in
      let data = try file.mapped()
      return (
        data: data, item: try resolver.item(data: data, fileName: file.label.name, mimeType: file.label.mediaType)
      )
    }
    guard files[0].label.name == nil else { return forms[0].item }
    var item = ItemProvider(suggestedName: "pasted")
    for (data, form) in forms {
      if let type = form.types.first { item.offer(data, as: type) }
    }
    return item
  }
}
