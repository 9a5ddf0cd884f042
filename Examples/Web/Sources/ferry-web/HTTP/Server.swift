import CMicroHTTPD
import Foundation

/// Serves a site through libmicrohttpd. Each connection has a thread of its own, so one that stalls holds up no other.
final class Server: Sendable {
  /// What is known of a request between the library's calls.
  private final class Progress {
    let exchange: Exchange
    var failure: (any Error)?

    init(_ exchange: Exchange) { self.exchange = exchange }
  }

  private static let jobBlockSize: Int = 1 << 14

  private let site: Site

  init(_ site: Site) { self.site = site }

  /// Starts to listen, for as long as the process runs.
  ///
  /// - Returns: The port, which the system has chosen if the settings say 0.
  func start(_ settings: Settings) throws -> Int {
    var address = sockaddr_in()
    address.sin_family = sa_family_t(AF_INET)
    address.sin_port = UInt16(settings.port).bigEndian
    guard inet_pton(AF_INET, settings.address, &address.sin_addr) == 1 else {
      throw Settings.Mistake("'\(settings.address)' is no IPv4 address")
    }
    let answer: MHD_AccessHandlerCallback = { server, connection, path, method, _, body, size, state in
      guard let server, let connection, let path, let method, let size, let state else { return .NO }
      let request = Request(method: String(cString: method), path: String(cString: path)) { name in
        MHD_lookup_connection_value(connection, .HEADER_KIND, name).map { String(cString: $0) }
      }
      let piece = body.map { Data(bytes: $0, count: size.pointee) } ?? Data()
      size.pointee = 0
      let response = Unmanaged<Server>.fromOpaque(server).takeUnretainedValue().take(piece, of: request, &state.pointee)
      return response.map { Server.send($0, on: connection) } ?? .YES
    }
    let forget: MHD_RequestCompletedCallback = { _, _, state, _ in
      if let progress = state?.pointee { Unmanaged<Progress>.fromOpaque(progress).release() }
    }
    let flags = [MHD_USE_THREAD_PER_CONNECTION, MHD_USE_INTERNAL_POLLING_THREAD, MHD_USE_POLL].map(\.rawValue).reduce(
      0, |)
    let daemon = withUnsafeMutablePointer(to: &address) { address in
      let options: [any CVarArg] = [
        MHD_OPTION.SOCK_ADDR.rawValue, address,
        MHD_OPTION.CONNECTION_LIMIT.rawValue, UInt32(Settings.mostConnections),
        MHD_OPTION.CONNECTION_TIMEOUT.rawValue, UInt32(settings.stallSeconds),
        MHD_OPTION.NOTIFY_COMPLETED.rawValue, unsafeBitCast(forget, to: Int.self), 0,
        MHD_OPTION.END.rawValue,
      ]
      return withVaList(options) {
        MHD_start_daemon_va(flags, 0, nil, nil, answer, Unmanaged.passRetained(self).toOpaque(), $0)
      }
    }
    guard let daemon, case let port = ferry_port_of_daemon(daemon), port > 0 else {
      throw Settings.Mistake("cannot listen on \(settings.address):\(settings.port); choose another port with --port")
    }
    return Int(port)
  }

  /// The library calls first with the headers, then with each piece of the body, and at last with nothing.
  ///
  /// - Returns: The response, once it is due.
  private func take(_ piece: Data, of request: Request, _ state: inout UnsafeMutableRawPointer?) -> Response? {
    do {
      guard let progress = state.map({ Unmanaged<Progress>.fromOpaque($0).takeUnretainedValue() }) else {
        state = Unmanaged.passRetained(Progress(try site.exchange(for: request))).toOpaque()
        return nil
      }
      guard piece.isEmpty else {
        // No response can be given in the middle of a body.
        do { if progress.failure == nil { try progress.exchange.receive(piece) } } catch { progress.failure = error }
        return nil
      }
      return try progress.failure.map(Response.init(refusing:)) ?? progress.exchange.respond()
    } catch {
      return Response(refusing: error)
    }
  }

  private static func send(_ response: Response, on connection: OpaquePointer) -> MHD_Result {
    guard let made = make(response.body) else { return .NO }
    defer { MHD_destroy_response(made) }
    for (name, value) in Site.headers.merging(response.headers, uniquingKeysWith: { $1 }) {
      guard MHD_add_response_header(made, name, value) == .YES else { return .NO }
    }
    return MHD_queue_response(connection, UInt32(response.status), made)
  }

  private static func make(_ body: Response.Body) -> OpaquePointer? {
    switch body {
    case .bytes(var data):
      return data.withUnsafeMutableBytes {
        MHD_create_response_from_buffer($0.count, $0.baseAddress, .RESPMEM_MUST_COPY)
      }
    case .file(let file):
      // The library closes its descriptor when it is done.
      return MHD_create_response_from_fd(file.size, dup(file.descriptor))
    case .job(let job):
      let read: MHD_ContentReaderCallback = { job, _, buffer, room in
        let endOfStream = -1
        guard let job, let piece = Unmanaged<Job>.fromOpaque(job).takeUnretainedValue().read(upTo: room) else {
          return endOfStream
        }
        piece.copyBytes(to: UnsafeMutableRawBufferPointer(start: buffer, count: room))
        return piece.count
      }
      // The response ends early if the browser has gone, or its user has cancelled.
      let end: MHD_ContentReaderFreeCallback = { job in
        if let job { Unmanaged<Job>.fromOpaque(job).takeRetainedValue().cancel() }
      }
      let unknownSize = UInt64.max
      return MHD_create_response_from_callback(
        unknownSize, jobBlockSize, read, Unmanaged.passRetained(job).toOpaque(), end)
    }
  }
}
