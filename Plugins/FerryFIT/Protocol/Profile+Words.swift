@_spi(Plugins) import FerryKit

// The numbers are those that the independent decoder fitdecode (MIT licence) lists, and the newer ones of Garmin's profile.
extension Profile {
  static let sports: [Double: String] = [
    1: "running", 2: "cycling", 3: "transition", 4: "fitness_equipment", 5: "swimming", 6: "basketball", 7: "soccer",
    8: "tennis", 9: "american_football", 10: "training", 11: "walking", 12: "cross_country_skiing", 13: "alpine_skiing",
    14: "snowboarding", 15: "rowing", 16: "mountaineering", 17: "hiking", 18: "multisport", 19: "paddling",
    20: "flying", 21: "e_biking", 22: "motorcycling", 23: "boating", 24: "driving", 25: "golf", 26: "hang_gliding",
    27: "horseback_riding", 28: "hunting", 29: "fishing", 30: "inline_skating", 31: "rock_climbing", 32: "sailing",
    33: "ice_skating", 34: "sky_diving", 35: "snowshoeing", 36: "snowmobiling", 37: "stand_up_paddleboarding",
    38: "surfing", 39: "wakeboarding", 40: "water_skiing", 41: "kayaking", 42: "rafting", 43: "windsurfing",
    44: "kitesurfing", 45: "tactical", 46: "jumpmaster", 47: "boxing", 48: "floor_climbing", 49: "baseball",
    53: "diving", 62: "hiit", 64: "racket", 65: "wheelchair_push_walk", 66: "wheelchair_push_run", 67: "meditation",
    69: "disc_golf", 71: "cricket", 72: "rugby", 73: "hockey", 74: "lacrosse", 75: "volleyball", 76: "water_tubing",
    77: "wakesurfing", 80: "mixed_martial_arts", 82: "snorkeling", 83: "dance", 84: "jump_rope",
    56: "shooting", 58: "winter_sport", 59: "grinding", 63: "video_gaming", 68: "para_sport", 70: "team_sport",
    78: "water_sport", 79: "archery", 81: "motor_sports", 85: "pool_apnea", 86: "mobility", 87: "geocaching",
    88: "canoeing",
  ]

  static let subsports: [Double: String] = [
    1: "treadmill", 2: "street", 3: "trail", 4: "track", 5: "spin", 6: "indoor_cycling", 7: "road", 8: "mountain",
    9: "downhill", 10: "recumbent", 11: "cyclocross", 12: "hand_cycling", 13: "track_cycling", 14: "indoor_rowing",
    15: "elliptical", 16: "stair_climbing", 17: "lap_swimming", 18: "open_water", 19: "flexibility_training",
    20: "strength_training", 21: "warm_up", 22: "match", 23: "exercise", 24: "challenge", 25: "indoor_skiing",
    26: "cardio_training", 27: "indoor_walking", 28: "e_bike_fitness", 29: "bmx", 30: "casual_walking",
    31: "speed_walking", 32: "bike_to_run_transition", 33: "run_to_bike_transition", 34: "swim_to_bike_transition",
    35: "atv", 36: "motocross", 37: "backcountry", 38: "resort", 39: "rc_drone", 40: "wingsuit", 41: "whitewater",
    42: "skate_skiing", 43: "yoga", 44: "pilates", 45: "indoor_running", 46: "gravel_cycling", 47: "e_bike_mountain",
    48: "commuting", 49: "mixed_surface", 50: "navigate", 51: "track_me", 52: "map", 53: "single_gas_diving",
    54: "multi_gas_diving", 55: "gauge_diving", 56: "apnea_diving", 57: "apnea_hunting", 58: "virtual_activity",
    59: "obstacle", 62: "breathing", 65: "sail_race", 67: "ultra", 68: "indoor_climbing", 69: "bouldering", 70: "hiit",
    73: "amrap", 74: "emom", 75: "tabata", 84: "pickleball", 85: "padel", 86: "indoor_wheelchair_walk",
    87: "indoor_wheelchair_run", 88: "indoor_hand_cycling", 94: "squash", 95: "badminton", 96: "racquetball",
    97: "table_tennis", 110: "fly_canopy", 111: "fly_paraglide", 112: "fly_paramotor", 113: "fly_pressurized",
    114: "fly_navigate", 115: "fly_timer", 116: "fly_altimeter", 117: "fly_wx", 118: "fly_vfr", 119: "fly_ifr",
    63: "ccr_diving", 66: "expedition", 71: "indoor_grinding", 72: "hunting_with_dogs", 77: "esport", 78: "triathlon",
    79: "duathlon", 80: "brick", 81: "swim_run", 82: "adventure_race", 83: "trucker_workout", 90: "field", 91: "ice",
    92: "ultimate", 93: "platform", 98: "overland", 99: "trolling_motor", 121: "dynamic_apnea", 123: "enduro",
    124: "rucking", 125: "rally", 126: "pool_triathlon", 127: "e_bike_enduro",
  ]

  private static let makers: [Double: String] = [
    1: "Garmin", 16: "Timex", 23: "Suunto", 32: "Wahoo", 40: "Concept2", 63: "Specialized", 69: "Stages", 70: "Sigma",
    86: "Elite", 89: "Tacx", 95: "Stryd", 107: "Magene", 123: "Polar", 258: "Lezyne", 260: "Zwift", 265: "Strava",
    267: "Bryton", 289: "Hammerhead", 294: "COROS", 310: "Decathlon",
  ]
  /// What stands before the number of any other maker.
  private static let otherMaker: String = "Manufacturer"

  static func number(ofSport word: String?) -> Double? { sports.first { $0.value == word }?.key }
  static func number(ofSubsport word: String?) -> Double? { subsports.first { $0.value == word }?.key }

  /// A device's name, which starts with its maker's.
  static func deviceName(maker: Double?, product: String?) -> String? {
    guard let maker, maker != developmentManufacturer else { return product }
    let word = makers[maker] ?? "\(otherMaker) \(maker.shortDecimalText)"
    guard let product else { return word }
    return product.startsIgnoringCase(with: word) ? product : "\(word) \(product)"
  }

  /// The two things of which ``deviceName(maker:product:)`` makes this name.
  static func parts(ofDeviceName name: String?) -> (maker: Double, product: String?) {
    let words = name?.split(separator: " ").map(String.init) ?? []
    if let known = makers.first(where: { $0.value.asciiLowercased == words.first?.asciiLowercased }) {
      return (known.key, name == known.value ? nil : name)
    }
    guard words.first == otherMaker, let number = words.dropFirst().first.flatMap({ UInt16($0) }), number < .max else {
      return (developmentManufacturer, name)
    }
    return (Double(number), words.dropFirst(2).joined(separator: " ").nonBlank)
  }
}
