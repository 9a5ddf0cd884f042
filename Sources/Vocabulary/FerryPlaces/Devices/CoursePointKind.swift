@_spi(Plugins) import FerryBasics

/// The kinds of point that a course has, in the order of their numbers in TCX and FIT.
@_spi(Plugins) public enum CoursePointKind {
  /// Those that both formats have, each as a place's symbol.
  public static let names: [String] = [
    "Generic", "Summit", "Valley", "Water", "Food", "Danger", "Left", "Right", "Straight", "First Aid", "4th Category",
    "3rd Category", "2nd Category", "1st Category", "Hors Category", "Sprint",
  ]

  /// Those and then FIT's further ones. A number that stands for no kind has an empty name.
  public static let allNames: [String] =
    names + [
      "Left Fork", "Right Fork", "Middle Fork", "Slight Left", "Sharp Left", "Slight Right", "Sharp Right", "U-Turn",
      "Segment Start", "Segment End", "", "Campsite", "Aid Station", "Rest Area", "Distance Marker", "Service",
      "Energy Gel", "Sports Drink", "Mile Marker", "Checkpoint", "Shelter", "Meeting Spot", "Overlook", "Toilet",
      "Shower",
      "Gear", "Sharp Curve", "Steep Incline", "Tunnel", "Bridge", "Obstacle", "Crossing", "Store", "Transition",
      "Navaid",
      "Transport", "Alert", "Info",
    ]

  private static let plainerKinds: [String: String] = [
    "Left Fork": "Left", "Slight Left": "Left", "Sharp Left": "Left", "Right Fork": "Right", "Slight Right": "Right",
    "Sharp Right": "Right", "Middle Fork": "Straight", "Aid Station": "First Aid", "Energy Gel": "Food",
    "Sports Drink": "Water", "Sharp Curve": "Danger", "Obstacle": "Danger", "Alert": "Danger",
  ]

  /// The number for a symbol. One that is no such kind is reported, and gives that of `Generic`.
  public static func number(of symbol: String?, _ report: (String) -> Void) -> Int {
    guard let symbol else { return 0 }
    if let number = names.firstIndex(where: { $0.asciiLowercased == symbol.asciiLowercased }) { return number }
    report("a course has no kind of point '\(symbol.excerpt)'")
    return 0
  }

  /// The symbol as one of the first `count` kinds, unless none but `Generic` is near it.
  static func fit(_ symbol: String, amongFirst count: Int) -> String? {
    let wanted = symbol.asciiLowercased
    guard let number = allNames.firstIndex(where: { $0.asciiLowercased == wanted }), number > 0 else { return nil }
    return number < count ? allNames[number].nonBlank : plainerKinds[allNames[number]]
  }
}
