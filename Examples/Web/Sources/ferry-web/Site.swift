import FerryStandard
import Foundation

/// Says what each path is, and whom the server answers at all.
struct Site: Sendable {
  /// What every response has. The page may load and call nothing but this server, and runs no script from its own text.
  static let headers: [String: String] = [
    "Content-Security-Policy": """
    default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'
    """,
    "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer", "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
  ]
  private static let pageTypes: [String: String] = [
    "html": "text/html; charset=utf-8", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml",
  ]
  private static let largestOrder: Int = 1 << 18

  private let settings: Settings
  private let store: Store
  private let resolver: Resolver
  /// The page's own files, by their paths.
  private let page: [String: (data: Data, type: String)]

  init(_ settings: Settings, _ store: Store, resolver: Resolver) throws {
    self.settings = settings
    self.store = store
    self.resolver = resolver
    let folder = Bundle.module.resourceURL?.appending(component: "Page") ?? Bundle.module.bundleURL
    var page: [String: (data: Data, type: String)] = [:]
    for file in try FileManager.default.contentsOfDirectory(at: folder, includingPropertiesForKeys: nil) {
      if let type = Self.pageTypes[file.pathExtension] {
        page["/" + file.lastPathComponent] = (try Data(contentsOf: file), type)
      }
    }
    page["/"] = page["/index.html"]
    self.page = page
  }

  func exchange(for request: Request) throws -> Exchange {
    try checkCaller(of: request)
    let fileName = request.path.hasPrefix("/files/") ? String(request.path.dropFirst("/files/".count)) : nil
    switch (request.method, request.path, fileName) {
    case ("POST", "/files", _): return try upload(request)
    case ("GET", _, let name?): return Exchange { try download(name) }
    case ("DELETE", _, let name?):
      return Exchange {
        store.remove(name)
        return try Response(json: [String: String]())
      }
    case ("GET", "/about", _): return Exchange { try Response(json: About(settings, resolver)) }
    case ("POST", "/survey", _): return job { try await $0.survey() }
    case ("POST", "/rehearse", _): return job { try await $0.rehearse() }
    case ("POST", "/convert", _): return job { try await $0.convert(into: store) }
    case ("POST", "/compare", _): return job { try await $0.compare() }
    default:
      guard request.method == "GET", let (data, type) = page[request.path] else {
        throw Refusal(404, "There is no such page.")
      }
      return Exchange { Response(.bytes(data), type: type) }
    }
  }

  /// Another site could otherwise make a visitor's browser call this one, or point its own name at this address.
  private func checkCaller(of request: Request) throws {
    let host = request.header("Host")?.lowercased() ?? ""
    let name = String(host.prefix { $0 != ":" })
    guard ([settings.address, "localhost"] + settings.hosts).contains(name) else {
      throw Refusal(403, "This server does not answer to that name. Start it with --host to allow another.")
    }
    let origin = request.header("Origin")?.lowercased()
    guard origin == nil || origin == "http://\(host)" || origin == "https://\(host)" else {
      throw Refusal(403, "This server answers only its own page.")
    }
  }

  private func upload(_ request: Request) throws -> Exchange {
    let mostBytes = settings.fileMegabytes * Settings.megabyte
    let tooLarge = Refusal(
      413, "A file may have \(settings.fileMegabytes) MB at most. The ferry command takes larger ones.")
    guard request.header("Content-Length").flatMap({ Int($0) }) ?? 0 <= mostBytes else { throw tooLarge }
    let label = StoredFile.Label(
      name: request.header("X-File-Name")?.removingPercentEncoding, mediaType: request.header("Content-Type"))
    let file = try StoredFile(label, in: store.room)
    return Exchange { piece in
      guard file.size + piece.count <= mostBytes else { throw tooLarge }
      try file.append(piece)
    } respond: {
      try Response(json: ["id": store.add(file)])
    }
  }

  private func download(_ name: String) throws -> Response {
    let file = try store.file(named: name)
    // An upload is never sent back, since it may be a page with a script.
    guard let disposition = file.label.disposition else { throw Refusal(404, "There is no such result.") }
    var response = Response(.file(file), type: file.label.mediaType ?? "application/octet-stream")
    response.headers["Content-Disposition"] = disposition
    response.headers["Content-Security-Policy"] = "default-src 'none'; sandbox"
    return response
  }

  private func job(_ work: @escaping @Sendable (Work) async throws -> some Encodable & Sendable) -> Exchange {
    var body = Data()
    return Exchange { piece in
      guard body.count + piece.count <= Self.largestOrder else { throw Refusal(413, "That request is too large.") }
      body += piece
    } respond: {
      guard let order = try? JSONDecoder().decode(Order.self, from: body) else {
        throw Refusal(400, "That request is not the page's.")
      }
      let job = try Job(settings) { progress in try await work(Work(order, store, resolver, progress: progress)) }
      return Response(.job(job), type: "application/x-ndjson")
    }
  }
}
