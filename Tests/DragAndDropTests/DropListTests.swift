import FerryDragAndDrop
import TestSupport
import Testing

struct Card: FacetedRecord, Equatable {
  var name: String
  var note: String?

  static let possibleFacets: Set<Facet> = [.name, .summary]
  var facets: Set<Facet> { Set(holding: [.name: true, .summary: note != nil]) }
}

/// An item whose load waits to be told how it ends.
func gated(_ gate: Promise<String>) -> ItemProvider {
  var item = ItemProvider(suggestedName: "slow")
  item.offer(String.self) { try await gate.value() }
  return item
}

extension DropResult {
  var error: String? { if case .failed(let error) = self { "\(error)" } else { nil } }
}

extension DropList<String> {
  /// The rows, with `_` for a placeholder.
  var shown: String { entries.map { $0.value ?? "_" }.joined() }

  func drag(_ indices: Int..., allowsMove: Bool = true) throws -> ItemDragSession {
    try #require(beginDrag(indices.map { entries[$0].id }, allowsMove: allowsMove))
  }
}

@MainActor
struct DropListTests {
  let resolver: Resolver

  init() throws {
    let plugin = AdHocPlugin {
      $0.add(Converter(keeps: [.name]) { (card: Card) in card.name })
      $0.add(
        Reader<String>(.json, keeps: .everything) { source, context, emit in try source.forEachLine(context, emit) })
    }
    resolver = try Resolver(plugins: [plugin])
  }

  private func list(_ letters: String) -> DropList<String> { DropList(letters.map(String.init), resolver: resolver) }

  @Test(
    arguments: [
      ([0], 2, "BACD"), ([0], 4, "BCDA"), ([0], nil, "BCDA"), ([3], 0, "DABC"), ([1], 2, "ABCD"), ([3, 0], 2, "BDAC"),
      ([0], 99, "BCDA"),
    ] as [([Int], Int?, String)])
  func reordersIntoTheGapThatWasShown(rows: [Int], gap: Int?, expected: String) throws {
    let list = list("ABCD")
    let ids = Set(list.entries.map(\.id))
    list.drop(try #require(list.beginDrag(rows.map { list.entries[$0].id })), at: gap)
    #expect(list.shown == expected && Set(list.entries.map(\.id)) == ids)
  }

  @Test func keepsTheDragsOrderHoweverTheLoadsFinish() async throws {
    let list = list("AB")
    let gates = [Promise<String>(), Promise<String>()]
    let drop = try #require(
      list.drop(
        ItemDragSession(external: gates.map(gated) + [ItemProvider(data: Data("y\nz".utf8), type: .json)]), at: 1))
    #expect(list.shown == "A___B" && list.entries[1].loadingName == "slow")
    gates[1].resolve(.success("x"))
    while list.shown != "A_xyzB" { await Task.yield() }
    list.remove(list.entries[0].id)
    list.insert("C", at: 0)
    list.insert("D", at: 0)
    gates[0].resolve(.success("w"))
    #expect(await drop.results.map(\.error) == [nil, nil, nil])
    #expect(list.shown == "DCwxyzB")
  }

  @Test func movesTheRowThatWasPickedUpThoughTheListChanges() async throws {
    let source = list("ABA")
    let target = list("")
    let session = try source.drag(2)
    let id = source.entries[2].id
    source.insert("N", at: 0)
    source.update(id, to: "E")
    _ = await target.drop(session)?.results
    #expect(source.shown == "NAB" && target.shown == "E")
    #expect(target.drop(session) == nil)
  }

  @Test func deletesTheSourceOnlyAfterTheTargetHasItsLatestValue() async throws {
    let source = list("A")
    let target = list("")
    let gate = Promise<String>()
    let started = Promise<Void>()
    source.makeItem = { value in
      var item = ItemProvider()
      item.offer(String.self) {
        started.resolve(.success(()))
        _ = try await gate.value()
        return value
      }
      return item
    }
    source.onChange = { #expect(!source.values.isEmpty || target.shown == "E") }
    let drop = try target.drop(source.drag(0))
    try await started.value()
    #expect(source.shown == "A" && target.shown == "_")
    source.update(source.entries[0].id, to: "E")
    gate.resolve(.success(""))
    _ = await drop?.results
    #expect(source.shown == "" && target.shown == "E")
  }

  @Test func removesThePlaceholderOfAFailedOrCancelledLoad() async throws {
    let source = list("ABC")
    let target = list("")
    let gates = ["A": Promise<String>(), "B": Promise<String>(), "C": Promise<String>()]
    source.makeItem = { gates[$0].map(gated) ?? ItemProvider() }
    let drop = try #require(try target.drop(source.drag(0, 1, 2)))
    target.remove(target.entries[1].id)
    gates["A"]?.resolve(.failure(TransferError(.io, "the peer has gone")))
    while target.shown != "_" { await Task.yield() }
    drop.cancel()
    #expect(
      await drop.results.map(\.error) == ["slow: the peer has gone", "CancellationError()", "CancellationError()"])
    #expect(source.shown == "ABC" && target.shown == "")
  }

  @Test func refusesAMoveThatWouldLoseData() async throws {
    let cards = DropList([Card(name: "A", note: "n"), Card(name: "B")], resolver: resolver)
    let names = list("")
    let noted = try #require(cards.beginDrag([cards.entries[0].id]))
    let bare = try #require(cards.beginDrag([cards.entries[1].id]))
    #expect(names.proposal(for: noted) == ProposedDrop(.forbidden, mayLose: [.summary]) && names.drop(noted) == nil)
    #expect(names.proposal(for: bare, at: 0) == ProposedDrop(.move, intent: .insertAt(0)))
    let drop = names.drop(bare)
    cards.update(cards.entries[1].id, to: Card(name: "B", note: "late"))
    #expect(
      await drop?.results.map(\.error) == ["refused to lose anything: dropped descriptions from 1 record"]
        && cards.values.count == 2)
    names.allowsLossyMoves = true
    _ = await names.drop(noted)?.results
    #expect(names.shown == "A" && cards.values.count == 1)
  }

  @Test func followsItsPolicy() async throws {
    let source = list("AB")
    let target = list("")
    #expect(target.proposal(for: ItemDragSession(external: [ItemProvider("x")])).operation == .copy)
    #expect(
      target.proposal(for: ItemDragSession(external: [ItemProvider(data: Data(), type: .png)])).operation == .forbidden)
    #expect(target.proposal(for: ItemDragSession(items: [])).operation == .cancel)
    _ = try await target.drop(source.drag(1, allowsMove: false))?.results
    #expect(source.shown == "AB" && target.shown == "B")
    target.policy = DropPolicy { $0.isLocal && $0.items.count > 1 ? .cancel : .move }
    let session = try source.drag(0)
    #expect(target.proposal(for: session).operation == .move)
    session.add(try #require(source.dragItem(for: source.entries[1].id)))
    #expect(target.proposal(for: session).operation == .cancel)
    #expect(try target.proposal(for: source.drag(0, allowsMove: false)).operation == .cancel)
  }

  @Test func measuresAMoveFromTheWholeRow() throws {
    let source = DropList([Card(name: "A", note: "n")], resolver: resolver)
    let target = list("")
    source.makeItem = { card in
      var item = ItemProvider(card)
      item.offer(card.name)
      return item
    }
    let proposal = target.proposal(for: try #require(source.beginDrag([source.entries[0].id])))
    #expect(proposal.operation == .forbidden && proposal.mayLose == [.summary])
  }

  @Test func keepsTheSourceWhenTheTargetGoesAway() async throws {
    let source = list("A")
    let gate = Promise<String>()
    source.makeItem = { _ in gated(gate) }
    var target: DropList<String>? = list("")
    let drop = try #require(try target?.drop(source.drag(0)))
    await Task.yield()
    target = nil
    gate.resolve(.success("A"))
    #expect(await drop.results.map(\.error) == ["CancellationError()"])
    #expect(source.shown == "A")
  }

  @Test func plansAndLoadsAWholeSession() async throws {
    var secret = ItemProvider()
    secret.offer("s", visibility: .ownProcess)
    let session = ItemDragSession(
      items: [DragItem(ItemProvider(Card(name: "A", note: "n")), localObject: 7), DragItem(secret)],
      localContext: "lane")
    #expect(
      session.canLoad(String.self, using: resolver)
        && session.mayLose(loading: String.self, using: resolver) == [.summary])
    #expect(try await session.loadAll(String.self, using: resolver).value == ["A", "s"])
    #expect(!ItemDragSession(external: [secret]).canLoad(String.self, using: resolver))
  }

  @Test(arguments: 0..<20)
  func neverLosesOrDoublesARow(seed: Int) async throws {
    var random = SeededGenerator(seed: seed)
    let lists = [list("ABCD"), list("EFG"), list("")]
    var expected = Set(lists.flatMap(\.values))
    var gates: [Promise<String>] = []
    var sessions: [ItemDragSession] = []
    var drops: [Drop] = []
    for list in lists {
      list.makeItem = { value in
        let gate = Promise<String>()
        gates.append(gate)
        var item = ItemProvider()
        item.offer(String.self) { try await gate.value() + value }
        return item
      }
      list.onChange = { #expect(lists.flatMap(\.values).count == Set(lists.flatMap(\.values)).count) }
    }
    for step in 0..<200 {
      let list = try #require(lists.randomElement(using: &random))
      let picked = list.entries.shuffled(using: &random).prefix(2)
      let gap = Int.random(in: 0...list.entries.count, using: &random)
      switch Int.random(in: 0..<9, using: &random) {
      case 0, 1: sessions += [list.beginDrag(picked.map(\.id))].compactMap(\.self)
      case 2, 3: drops += [sessions.popLast().flatMap { list.drop($0, at: gap) }].compactMap(\.self)
      case 4:
        list.insert("n\(step)", at: gap)
        expected.insert("n\(step)")
      case 5:
        guard let entry = picked.first else { break }
        if let value = entry.value { expected.remove(value) }
        if entry.value != nil && step % 2 == 0 {
          list.update(entry.id, to: "e\(step)")
          expected.insert("e\(step)")
        } else {
          list.remove(entry.id)
        }
      case 6: drops.randomElement(using: &random)?.cancel()
      default:
        for gate in gates.suffix(8) where Bool.random(using: &random) {
          gate.resolve(Int.random(in: 0..<4, using: &random) == 0 ? .failure(TransferError(.io, "no")) : .success(""))
        }
        try await Task.sleep(for: .milliseconds(1))
      }
      #expect(lists.flatMap(\.values).sorted() == expected.sorted())
    }
    for list in lists { list.makeItem = { ItemProvider($0) } }
    for gate in gates { gate.resolve(.success("")) }
    for drop in drops { _ = await drop.results }
    #expect(lists.flatMap(\.entries).map { $0.value ?? "_" }.sorted() == expected.sorted())
  }
}
