import FerryBasics

extension Place {
  /// What edits have asked of the rest of a place's file, which only that format's writer can do.
  struct Revision: Sendable {
    var timeShift: TimeInterval = 0
    var hiddenAreas: [HiddenArea] = []
  }

  /// The seconds by which ``shifted(by:)`` has moved its times. A writer moves those in its original too.
  public var timeShift: TimeInterval { remainder?.revision.timeShift ?? 0 }

  /// The areas of ``hiding(_:)``, for which its original has yet to be screened.
  public var hiddenAreas: [HiddenArea] { remainder?.revision.hiddenAreas ?? [] }

  /// The place with only so much of its original as cannot give a hidden position away. This reports the rest.
  ///
  /// A writer that keeps originals calls this first. It changes nothing unless there are ``hiddenAreas``.
  ///
  /// - Parameters:
  ///   - type: The type of the writer's own originals.
  ///   - context: Where to report.
  ///   - screen: Gets the original, and the place or the header as it was read. It returns what would be read of the
  ///     harmless part of the original, remembering that part, or `nil` if there is none.
  /// - Returns: `nil` for a header of which nothing stays.
  public func screened<Original>(
    _ type: Original.Type, _ context: HandlerContext, by screen: (Original, _ asRead: Place) throws -> Place?
  ) rethrows -> Place? {
    guard let remainder, !remainder.revision.hiddenAreas.isEmpty, let original = remainder.original as? Original
    else { return self }
    var asRead = remainder.unedited ?? self
    asRead.remainder = Remainder(original: remainder.original, fields: remainder.fields, unedited: remainder.unedited)
    var place = self
    place.remainder = try screen(original, asRead)?.remainder
    place.revise { $0.timeShift = remainder.revision.timeShift }
    let staying = Set(place.remainder?.fields ?? [])
    for field in remainder.fields where !staying.contains(field) {
      context.report(.dropped, field, Hider.reason)
    }
    return isHeader && place.remainder == nil ? nil : place
  }

  mutating func revise(_ change: (inout Revision) -> Void) {
    guard let old = remainder else { return }
    var revision = old.revision
    change(&revision)
    remainder = Remainder(original: old.original, fields: old.fields, unedited: old.unedited, revision: revision)
  }
}
