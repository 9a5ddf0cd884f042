@_spi(Plugins) import FerryKit

/// One line of a calendar, such as `ATTENDEE;CN=Ada:mailto:ada@example.org`.
public struct CalendarProperty: Hashable, Sendable {
  /// One parameter of a property.
  public struct Parameter: Hashable, Sendable {
    /// The name in upper case.
    public let name: String
    /// The values, without quotes or escapes.
    public var values: [String]

    /// Makes a parameter.
    public init(_ name: String, _ values: [String]) {
      self.name = name.asciiUppercased
      self.values = values
    }
  }

  private(set) var head: Head
  /// The value as it stands in its line. Only texts have escapes there: times, rules and links have none.
  public var value: String

  /// Makes a property whose value is spelled as in a line.
  public init(_ name: String, parameters: [Parameter] = [], value: String) {
    self.init(head: Head(name, parameters: parameters), value: value)
  }

  /// Makes a property whose value is a text.
  public init(_ name: String, parameters: [Parameter] = [], text: String) {
    self.init(name, parameters: parameters, value: text.escaped)
  }

  init(head: Head, value: String) {
    self.head = head
    self.value = value
  }

  /// The name in upper case.
  public var name: String { head.name }

  /// The parameters, in order.
  public var parameters: [Parameter] {
    get { head.parameters }
    set { if newValue != parameters { head = Head(name, parameters: newValue) } }
  }

  /// The value as a text, without its escapes.
  public var text: String {
    get { value.unescaped }
    set { value = newValue.escaped }
  }

  /// The first value of the parameter with this name. Setting `nil` removes that.
  public subscript(parameter: String) -> String? {
    get {
      let name = parameter.asciiUppercased
      return parameters.first { $0.name == name }?.values.first
    }
    set {
      let name = parameter.asciiUppercased
      parameters = parameters.filter { $0.name != name } + (newValue.map { [Parameter(name, [$0])] } ?? [])
    }
  }

  /// Whether the names, the parameters and the values are equal.
  public static func == (left: CalendarProperty, right: CalendarProperty) -> Bool {
    left.value == right.value
      && (left.head === right.head || (left.name, left.parameters) == (right.name, right.parameters))
  }

  /// Hashes the name and the value.
  public func hash(into hasher: inout Hasher) {
    hasher.combine(name)
    hasher.combine(value)
  }

  var role: Role { head.role }
}
