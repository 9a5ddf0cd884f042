@_exported import Ferry

/// The types of the desktop's shared MIME database, for content of which the declared types know nothing exact.
///
/// The database is read when it is first needed. One that is missing or damaged adds no types, and is no error.
public struct SystemTypesPlugin: Plugin {
  /// `system-types`.
  public let name: String = "system-types"

  private let database: SystemTypes

  /// Makes the plugin for the `mime` folders that the XDG variables of `environment` name.
  public init(environment: [String: String] = ProcessInfo.processInfo.environment) {
    func value(of name: String) -> String? { environment[name].flatMap { $0.isEmpty ? nil : $0 } }

    let own = value(of: "XDG_DATA_HOME") ?? value(of: "HOME").map { $0 + "/.local/share" } ?? ""
    let shared = (value(of: "XDG_DATA_DIRS") ?? "/usr/local/share:/usr/share").split(separator: ":").map(String.init)
    database = SystemTypes(folders: ([own] + shared).filter { $0.hasPrefix("/") }.map { $0 + "/mime" })
  }

  /// Adds the database.
  public func register(in registry: inout Registry) { registry.add(database) }
}
