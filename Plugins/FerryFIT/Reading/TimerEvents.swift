@_spi(Plugins) import FerryKit

/// When a recording's timer was started and stopped, wherever in the file that is said.
struct TimerEvents {
  /// The starts that stand among the records, by their place among all messages. A device writes them as they happen.
  private(set) var inlineStarts: [Int] = []
  /// The times of those that stand before or after all records, in order.
  private(set) var gatheredStarts: [Double] = []
  /// Each stop with the start after it, and the seconds of all pauses before.
  private var pauses: [(stop: Double, start: Double, earlier: Double)] = []

  init(in messages: [Message]) {
    let first = messages.firstIndex { $0.kind == .record } ?? 0
    let last = messages.lastIndex { $0.kind == .record } ?? 0
    var timed: [(seconds: Double, isStart: Bool)] = []
    for place in messages.indices where messages[place].kind == .event && messages[place].isTimerEvent {
      let message = messages[place]
      let isStart = message[Field.Event.type] == Profile.TimerEvent.start.rawValue
      if let seconds = message.seconds { timed.append((seconds, isStart)) }
      guard isStart else { continue }
      if (first...last).contains(place) {
        inlineStarts.append(place)
      } else if let seconds = message.seconds {
        gatheredStarts.append(seconds)
      }
    }
    gatheredStarts.sort()
    var stop: Double?
    var total = 0.0
    for (seconds, isStart) in timed.sorted(by: { $0.seconds < $1.seconds }) {
      guard isStart else {
        stop = stop ?? seconds
        continue
      }
      guard let stopped = stop.take() else { continue }
      pauses.append((stopped, seconds, total))
      total += seconds - stopped
    }
  }

  var hasPauses: Bool { !pauses.isEmpty }

  /// How long the timer ran in a stretch of time.
  func seconds(from start: Date, to end: Date) -> Double {
    max(0, end.timeIntervalSince(start) - paused(before: end) + paused(before: start))
  }

  private func paused(before date: Date) -> Double {
    let seconds = date.timeIntervalSince(Profile.epoch)
    var undecided = pauses.indices
    while !undecided.isEmpty {
      let middle = undecided.lowerBound + undecided.count / 2
      undecided = pauses[middle].stop < seconds ? (middle + 1)..<undecided.upperBound : undecided.lowerBound..<middle
    }
    guard let pause = pauses[..<undecided.lowerBound].last else { return 0 }
    return pause.earlier + min(seconds, pause.start) - pause.stop
  }
}

extension Message {
  var isTimerEvent: Bool { kind == .event && self[Field.Event.kind] == Profile.timerEventKind }
}
