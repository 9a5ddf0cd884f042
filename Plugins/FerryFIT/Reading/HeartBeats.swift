import FerryKit

/// The heart rates that a strap has stored by itself, as it does under water.
struct HeartBeats {
  private static let ticksPerSecond: Double = 1024
  private static let packedBits: Int = 12

  /// In the order of time.
  private var beats: [(seconds: Double, rate: Double)] = []

  init(in messages: [Message]) {
    var clock = 0
    var anchor: (ticks: Int, seconds: Double)?
    for message in messages where message.kind == .heartBeats {
      var ticks = message.numbers(of: Field.HeartBeats.ticks).compactMap {
        $0.flatMap(UInt32.init(exactly:)).map(Int.init)
      }
      if ticks.isEmpty { ticks = Self.unpacked(message, after: clock) }
      clock = ticks.last ?? clock
      // A message with a time ties the strap's clock to the real one.
      if let seconds = message[.timestamp], let first = ticks.first {
        anchor = (first, seconds + (message[Field.HeartBeats.fraction] ?? 0))
      }
      guard let anchor else { continue }
      for case (let tick, let rate?) in zip(ticks, message.numbers(of: Field.HeartBeats.rates)) where rate > 0 {
        beats.append((anchor.seconds + Double(tick - anchor.ticks) / Self.ticksPerSecond, rate))
      }
    }
    beats.sort { $0.seconds < $1.seconds }
  }

  /// Gives each sample that lacks a heart rate the mean of the beats since the sample before.
  func fill(_ segments: inout [Points]) {
    guard !beats.isEmpty else { return }
    var next = 0
    for run in segments.indices {
      var previous: Double?
      for index in 0..<segments[run].count {
        guard let seconds = segments[run].times[index]?.timeIntervalSince(Profile.epoch) else { continue }
        let earliest = previous ?? seconds - 1
        var rates: [Double] = []
        while next < beats.count, beats[next].seconds <= seconds {
          if beats[next].seconds > earliest { rates.append(beats[next].rate) }
          next += 1
        }
        previous = seconds
        guard !rates.isEmpty, segments[run][.heartRate][index] == nil else { continue }
        segments[run][.heartRate][index] = (rates.reduce(0, +) / Double(rates.count)).rounded()
      }
    }
  }

  private static func unpacked(_ message: Message, after start: Int) -> [Int] {
    guard let slot = message.definition.slot(of: Field.HeartBeats.packedTicks) else { return [] }
    let mask = 1 << packedBits - 1
    var clock = start
    return Array(message.bytes(in: slot)).twelveBitNumbers.map { low in
      clock += (low - clock) & mask
      return clock
    }
  }
}

extension [UInt8] {
  /// Two numbers for each three bytes, the lowest bits first.
  var twelveBitNumbers: [Int] {
    (0..<count * 2 / 3).map { index in
      let pair = Int(self[index * 3 / 2]) | Int(self[index * 3 / 2 + 1]) << 8
      return index.isMultiple(of: 2) ? pair & 0xFFF : pair >> 4
    }
  }
}
