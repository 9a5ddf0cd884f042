@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

/// Finds out which of an archive's files some texts link to. It errs on the side of too many.
struct FileLinks {
  private var extensions: Set<String> = []
  /// The files, under each way to call them from some folder.
  private var names: [String: [String]] = [:]
  /// The shared styles, which count only if something uses them. They may come after that.
  private var styles: [String: Markup] = [:]
  private var usedStyles: Set<String> = []
  private(set) var linked: Set<String> = []

  mutating func add(file name: String) {
    let steps = name.lowercased().split(separator: "/")
    extensions.insert(name.lowercased().split(separator: ".").last.map { "." + $0 } ?? "")
    for start in steps.indices { names[steps[start...].joined(separator: "/"), default: []].append(name) }
  }

  mutating func look(at text: String) {
    guard !names.isEmpty, case let text = text.lowercased(), extensions.contains(where: text.containsBytes) else {
      return
    }
    // A link may stand alone, in an attribute with or without quotes, or in a style's brackets.
    for separators: StaticString in ["\"<>", "\"<>'", "\"<>'=() \n"] {
      for piece in text.utf8.split(whereSeparator: { $0.isOne(of: separators) }) {
        follow(String(decoding: piece, as: UTF8.self))
      }
    }
  }

  mutating func look(at place: Place, writtenAs piece: KML.Piece?) {
    guard !names.isEmpty else { return }
    switch piece {
    case .placemark(let markup, _, let uses):
      look(at: markup)
      look(at: Markup(uses.elements.map(Markup.Node.element)))
    case .markup(let markup):
      let style = markup.elements.first { SharedElements.names.contains($0.name.local) }
      if let id = style?[local: "id"] {
        styles[id] = markup
      } else {
        look(at: markup)
      }
    default:
      break
    }
    for case let text? in [place.summary, place.link, place.symbol] { look(at: text) }
  }

  /// Follows the styles that are used, and the links in linked files that are text, as a model has to its textures.
  mutating func finish(with files: [String: Data]) {
    while let id = usedStyles.popFirst() {
      if let style = styles.removeValue(forKey: id) { look(at: style) }
    }
    var seen: Set<String> = []
    while case let unseen = linked.subtracting(seen), !unseen.isEmpty {
      seen = linked
      for case let text? in unseen.map({ String(validating: files[$0] ?? Data(), as: UTF8.self) }) { look(at: text) }
    }
  }

  private mutating func look(at markup: Markup) {
    markup.forEachValue { name, text in
      if name.local == "styleUrl" { usedStyles.insert(String(text.trimmed.trimmingPrefix("#"))) }
      look(at: text)
    }
  }

  private mutating func follow(_ link: String) {
    let plain = link.trimmed.replacing("\\", with: "/").replacing("&amp;", with: "&")
    for spelling in [plain, URLComponents(string: plain)?.path.lowercased()].compactMap(\.self) {
      let path = spelling.split(separator: "/").drop { $0 == "." || $0 == ".." }.joined(separator: "/")
      guard let files = names[path] else { continue }
      let exact = files.filter { $0.lowercased() == path }
      linked.formUnion(exact.isEmpty ? files : exact)
    }
  }
}
