@_exported import FerryGist

#if canImport(FoundationInternationalization)
  import FoundationInternationalization
#endif

/// Brings the world's time zones, and the option `zone` that names one.
///
/// Away from Apple's platforms their rules are in a large library, which only a program with this plugin links.
public struct ZonesPlugin: Plugin {
  /// `zones`.
  public let name: String = "zones"

  /// Makes the plugin.
  public init() {}

  /// Adds the option.
  public func register(in registry: inout Registry) { registry.add(FormatOption.zone) }

  /// The names that the option takes. Using this symbol is also what makes a static program link the zones' rules.
  public static var zoneNames: [String] { TimeZone.knownTimeZoneIdentifiers }
}
