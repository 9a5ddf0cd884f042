@_spi(Plugins) import FerryKit

extension Place {
  /// A place for each day of its lines, which is named with that day. One without times stays as it is.
  ///
  /// A point without a time belongs to the day of the one before it. Laps and totals follow, as they do in cropping.
  public func days(in zone: TimeZone) -> [Place] {
    guard let start = lines.lazy.compactMap(\.firstTime).first else { return [self] }
    var pieces: [CalendarDay: [Piece]] = [:]
    var day = WallTime(start, in: zone).day
    var bounds = day.instants(in: zone)
    for (line, run) in lines.enumerated() {
      var first = 0
      for index in 0..<run.count {
        guard let time = run.times[index], !bounds.contains(time) else { continue }
        if index > first { pieces[day, default: []].append(Piece(line: line, range: first..<index)) }
        day = WallTime(time, in: zone).day
        bounds = day.instants(in: zone)
        first = index
      }
      if run.count > first { pieces[day, default: []].append(Piece(line: line, range: first..<run.count)) }
    }
    var days = pieces.sorted { $0.key < $1.key }.map { day, own in
      var part = keeping(own, marksGaps: false)
      if name?.containsBytes(of: day.description) != true {
        part.name = [name, day.description].compactMap(\.self).joined(separator: " ")
      }
      if pieces.count > 1 { part.properties.removeAll(where: \.isCopyOfLine) }
      part.children = []
      return part
    }
    for child in children {
      let gaps = days.map { $0.gap(to: child) }
      if let nearest = gaps.indices.min(by: { gaps[$0] < gaps[$1] }) { days[nearest].children.append(child) }
    }
    return days
  }
}
