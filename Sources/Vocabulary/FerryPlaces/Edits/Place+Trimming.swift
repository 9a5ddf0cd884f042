@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics

// What cropping and hiding share: a line loses stretches, and its distances, laps and totals follow.
extension Place {
  /// Points of one of the place's `lines` that stay.
  struct Piece {
    let line: Int
    let range: Range<Int>
  }

  /// The place with only these pieces of its lines, which are in order. Its children are the caller's to sort out.
  func keeping(_ pieces: [Piece], marksGaps: Bool) -> Place {
    let old = lines
    guard pieces.map(\.range.count).reduce(0, +) < old.map(\.count).reduce(0, +) || pieces.count > old.count else {
      return self
    }
    let runs = Self.runs(of: pieces, in: old, marksGaps: marksGaps)
    var place = self
    var remaining = Array(zip(pieces, runs))[...]
    var lineCount = 0
    place.shapes = shapes.compactMap { shape in
      guard shape.isLine else { return shape }
      lineCount += shape.runs.count
      let own = remaining.prefix { $0.0.line < lineCount }.map(\.1)
      remaining = remaining.dropFirst(own.count)
      var trimmed = shape
      trimmed.changeRuns { $0 = own }
      return own.isEmpty ? nil : trimmed
    }
    place.laps = laps(following: runs, from: old)
    place.activity.totals = activity.totals.map { totals in
      var whole = totals.following(Extent(runs), from: Extent(old))
      let sum = Lap(summing: place.laps)
      for total in Lap.Total.all where total.combination == .sum && whole[total] != nil {
        whole[total] = sum[total] ?? whole[total]
      }
      whole.round()
      return whole
    }
    // An only lap is the whole, as it is when a file is read.
    if place.laps.count == 1, let totals = place.activity.totals { place.laps[0] = place.laps[0].completed(by: totals) }
    return place
  }

  /// A place for each of the runs, which take the place of its one shape. Each child goes with the nearest.
  func parted(into runs: [Points], as shape: (Points) -> Shape) -> [Place] {
    let whole = Extent(runs)
    var parts = runs.map { run in
      var run = run
      run.lowerDistances(by: run[.distance].present.first ?? 0)
      var part = self
      part.shapes = [shape(run)]
      part.children = []
      part.activity.totals = nil
      if !laps.isEmpty { part.laps = [Lap(summing: laps).following(Extent([run]), from: whole)] }
      return part
    }
    for child in children {
      let gaps = parts.map { $0.gap(to: child) }
      if let nearest = gaps.indices.min(by: { gaps[$0] < gaps[$1] }) { parts[nearest].children.append(child) }
    }
    return parts
  }

  /// How far a child is from the lines: in seconds if both have times, and else in metres.
  func gap(to child: Place) -> Double {
    let runs = lines
    if let time = child.time, let start = runs.compactMap(\.firstTime).min(),
      let end = runs.compactMap(\.lastTime).max()
    {
      return max(0, start.timeIntervalSince(time), time.timeIntervalSince(end))
    }
    guard let position = child.coordinate else { return 0 }
    return runs.lazy.flatMap(\.fixes).map(position.distance).min() ?? .infinity
  }

  /// The pieces as runs, whose distances leave out what was cut, and so do not tell how long that was.
  private static func runs(of pieces: [Piece], in old: [Points], marksGaps: Bool) -> [Points] {
    var next = (line: 0, index: 0)
    var cut = 0.0
    var reached = 0.0
    return pieces.map { piece in
      var run = old[piece.line].slice(piece.range)
      let followsCut = (piece.line, piece.range.lowerBound) != next || piece.range.lowerBound > 0
      if piece.range.lowerBound > 0 { run.followsHiddenStretch.value = false }
      if followsCut, marksGaps { run.followsHiddenStretch.value = true }
      if followsCut, let first = run[.distance].present.first { cut = first - reached }
      run.lowerDistances(by: cut)
      reached = run[.distance].present.last ?? reached
      next =
        piece.range.upperBound == old[piece.line].count ? (piece.line + 1, 0) : (piece.line, piece.range.upperBound)
      return run
    }
  }

  /// The laps that have points left. One that has lost any is measured anew.
  private func laps(following runs: [Points], from old: [Points]) -> [Lap] {
    guard laps.count > 1, let first = runs.lazy.compactMap(\.firstTime).first,
      let last = runs.compactMap(\.lastTime).last
    else {
      // Without times, nothing says which points are of which lap.
      guard var whole = laps.count > 1 ? Lap(summing: laps) : laps.first else { return [] }
      whole.origin = laps[0].origin
      return [whole.following(Extent(runs), from: Extent(old))]
    }
    var next = old.lazy.compactMap(\.firstTime).first ?? first
    let starts = laps.map { lap in
      let start = lap.start ?? next
      next = start + (lap.duration ?? 0)
      return start
    }
    let (before, after) = (old.parted(at: starts), runs.parted(at: starts))
    let kept: [Lap] = laps.indices.compactMap { index in
      // A rest may have no samples at all.
      guard !before[index].isEmpty else {
        let startsWithin = first <= starts[index] && starts[index] <= last
        return startsWithin ? laps[index] : nil
      }
      if after[index].map(\.count) == before[index].map(\.count) { return laps[index] }
      guard after[index].contains(where: { $0.count > 1 }) else { return nil }
      return laps[index].following(Extent(after[index]), from: Extent(before[index]))
    }
    guard kept.isEmpty, let holder = after.firstIndex(where: { !$0.isEmpty }) else { return kept }
    return [laps[holder].following(Extent(runs), from: Extent(before[holder]))]
  }
}

/// What some points come to, and how many they are.
private struct Extent {
  let totals: Place.Lap
  private let pointCount: Int

  init(_ runs: [Points]) {
    totals = Place.Lap(measuring: runs)
    pointCount = runs.map(\.count).reduce(0, +)
  }

  /// How much it is of a whole: by time, or else by distance, or else by points.
  func share(of whole: Extent) -> Double {
    for total in [Place.Lap.Total.duration, .distance] {
      if let part = totals[total], let all = whole.totals[total], all > 0 { return part / all }
    }
    return Double(pointCount) / Double(max(1, whole.pointCount))
  }
}

extension Place.Lap {
  /// The lap with the totals that it has, as they are now that its points have gone from `before` to `after`.
  fileprivate func following(_ after: Extent, from before: Extent) -> Place.Lap {
    var lap = self
    if start != nil, after.totals.start != before.totals.start { lap.start = after.totals.start ?? start }
    for total in Total.all {
      guard let old = self[total] else { continue }
      // A sum that no sample has, such as the calories, keeps its share.
      // Nor has any if they come to 0 where the device has counted more.
      let measured = before.totals[total] == 0 && old > 0 ? nil : after.totals[total]
      lap[total] = measured ?? (total.combination == .sum ? old * after.share(of: before) : nil)
    }
    if meanSpeed != nil, lap.meanSpeed == nil, let distance = lap.distance, let duration = lap.duration, duration > 0 {
      lap.meanSpeed = distance / duration
    }
    lap.round()
    return lap
  }
}

extension Points {
  mutating func lowerDistances(by metres: Double) {
    guard metres != 0 else { return }
    // To the millimetre, so that the subtraction leaves no stray digits.
    self[.distance].change { Swift.max(0, (($0 - metres) * 1000).rounded() / 1000) }
  }
}

extension [Points] {
  /// For each lap, the stretches from its start to the first point of the next, which belongs to both.
  fileprivate func parted(at starts: [Date]) -> [[Points]] {
    var parts = [[Points]](repeating: [], count: starts.count)
    var lap = 0
    for run in self {
      var begin = 0
      for index in 0..<run.count {
        guard let time = run.times[index], lap + 1 < starts.count, starts[lap + 1] <= time else { continue }
        if index > begin { parts[lap].append(run.slice(begin..<index + 1)) }
        while lap + 1 < starts.count, starts[lap + 1] <= time { lap += 1 }
        begin = index
      }
      if run.count > begin { parts[lap].append(run.slice(begin..<run.count)) }
    }
    return parts
  }
}
