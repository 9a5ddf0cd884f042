@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
import FerryXMLKit

/// The colours and the width that a KML style has in common with a place's properties.
struct PlacemarkStyle: Equatable {
  /// Opaque red, as alpha, blue, green and red. A viewer's own line is thin and white.
  private static let usualLine: String = "ff2828dc"
  private static let usualFill: String = "402828dc"
  private static let usualWidth: String = "4"
  /// An icon that is tinted white keeps its own colours.
  private static let noTint: String = "ffffffff"
  private static let opaque: Double = 255

  private var icon: String?
  private var line: String?
  private var width: String?
  private var fill: String?
  private var isUnfilled: Bool = false
  /// Whether its element has more than these.
  private var hasMore: Bool = false

  init() {}

  init(_ style: Markup.Element) {
    hasMore = !style.attributes.isEmpty
    for part in style.elements {
      for value in part.elements {
        switch (part.name.local, value.name.local) {
        case ("IconStyle", "color"): icon = value.text.trimmed
        case ("LineStyle", "color"): line = value.text.trimmed
        case ("LineStyle", "width"): width = value.text.trimmed
        case ("PolyStyle", "color"): fill = value.text.trimmed
        case ("PolyStyle", "fill"): isUnfilled = ["0", "false"].contains(value.text.trimmed)
        default: hasMore = true
        }
      }
    }
  }

  /// The style that Ferry writes for a place.
  init(of place: Place) {
    func colour(_ property: Place.ColourProperty, like usual: String) -> String? {
      let opacity = place[property: property.rawValue + "-opacity"]?.decimalValue.flatMap {
        (0...1).contains($0) ? $0 : nil
      }
      let alpha = opacity.map { String(String(Int(($0 * Self.opaque).rounded()) + 0x100, radix: 16).suffix(2)) }
      return place.colour(property).map { (alpha ?? String(usual.prefix(2))) + $0.withPairsReversed }
    }
    icon = place.hasPoint ? colour(.marker, like: Self.noTint) : nil
    guard place.hasLine else { return }
    line = colour(.stroke, like: Self.usualLine) ?? Self.usualLine
    width = place[property: "stroke-width"].flatMap { $0.isDecimal ? $0 : nil } ?? Self.usualWidth
    fill = colour(.fill, like: Self.usualFill) ?? Self.usualFill
    isUnfilled = place[property: "fill-opacity"]?.decimalValue == 0
  }

  /// `nil` if there is nothing to say.
  var element: Markup.Element? {
    guard self != PlacemarkStyle() else { return nil }
    func part(_ name: Markup.Name, _ values: KeyValuePairs<Markup.Name, String?>) -> Markup.Node? {
      let children = values.compactMap { name, text in text.map { Markup.Node.element(.init(name, text: $0)) } }
      return children.isEmpty ? nil : .element(Markup.Element(name, children: children))
    }
    let parts = [
      part("IconStyle", ["color": icon]), part("LineStyle", ["color": line, "width": width]),
      part("PolyStyle", ["color": fill, "fill": isUnfilled ? "0" : nil]),
    ]
    return Markup.Element("Style", children: parts.compactMap(\.self))
  }

  /// Gives a place those of the colours that its shapes have.
  ///
  /// - Returns: Whether the place then says all that the style does.
  @discardableResult
  func colour(_ place: inout Place) -> Bool {
    var isWhole = !hasMore
    func take(_ value: String?, as property: Place.ColourProperty, if isShown: Bool) {
      guard let digits = value?.trimmingPrefix("#").asciiLowercased else { return }
      guard isShown, digits.count == Self.noTint.count, let number = UInt32(digits, radix: 16) else {
        isWhole = false
        return
      }
      guard digits != Self.noTint || property != .marker else { return }
      place[property: property.rawValue] = "#" + String(digits.dropFirst(2)).withPairsReversed
      let opacity = (Double(number >> 24) / Self.opaque * 1000).rounded() / 1000
      if opacity < 1 || property == .fill { place.set(number: opacity, as: property.rawValue + "-opacity") }
    }
    take(icon, as: .marker, if: place.hasPoint)
    take(line, as: .stroke, if: place.hasLine)
    let isArea = place.shapes.contains { if case .polygon = $0 { true } else { false } }
    take(fill, as: .fill, if: isArea)
    if isUnfilled, isArea { place.set(number: 0, as: "fill-opacity") }
    guard let width else { return isWhole }
    guard place.hasLine, let number = width.decimalValue else { return false }
    place.set(number: number, as: "stroke-width")
    return isWhole
  }
}

extension Place {
  fileprivate var hasPoint: Bool { shapes.contains { if case .point = $0 { true } else { false } } }
  fileprivate var hasLine: Bool { shapes.contains { if case .point = $0 { false } else { true } } }

  fileprivate mutating func set(number: Double, as name: String) {
    self[property: name] = nil
    properties.append(Property(name, number.shortDecimalText, isLiteral: true))
  }
}

extension String {
  /// Red, green and blue as blue, green and red, or the other way round.
  fileprivate var withPairsReversed: String { String(suffix(2) + dropFirst(2).prefix(2) + prefix(2)) }
}
