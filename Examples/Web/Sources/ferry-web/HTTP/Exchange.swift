import Foundation

/// A request up to its body.
struct Request {
  let method: String
  let path: String
  /// The value of a header, by its name in any case.
  let header: (String) -> String?
}

struct Response {
  enum Body {
    case bytes(Data)
    case file(StoredFile)
    case job(Job)
  }

  var status: Int = 200
  var headers: [String: String]
  let body: Body

  init(_ body: Body, type: String) {
    self.body = body
    headers = ["Content-Type": type]
  }

  init(json value: some Encodable) throws {
    self.init(.bytes(try JSONEncoder().encode(value)), type: "application/json")
  }
}

/// Takes the body of a request piece by piece, and then answers it.
struct Exchange {
  var receive: (Data) throws -> Void = { _ in throw Refusal(413, "This request can have no body.") }
  let respond: () throws -> Response
}

/// Why a request is not served, in words for the page to show.
struct Refusal: Error {
  let status: Int
  let message: String

  init(_ status: Int, _ message: String) {
    self.status = status
    self.message = message
  }
}

extension Response {
  init(refusing error: any Error) {
    let refusal = error as? Refusal ?? Refusal(500, "The server could not do that: \(error.localizedDescription)")
    self.init(.bytes((try? JSONEncoder().encode(["error": refusal.message])) ?? Data()), type: "application/json")
    status = refusal.status
  }
}
