/// Lends `body` a value as `Wanted`, and returns its answer. For a value of another type it returns `false`.
///
/// Every record passes here at every step, and nearly always has just that type. `as?` would copy it each time, and
/// look up the type of an optional.
package func lending<Actual, Wanted>(_ value: Actual, as _: Wanted.Type, to body: (Wanted) throws -> Bool) rethrows
  -> Bool
{
  guard Actual.self == Wanted.self else { return try casting(value, for: body) }
  return try withUnsafePointer(to: value) { address in
    try address.withMemoryRebound(to: Wanted.self, capacity: 1) { try body($0.pointee) }
  }
}

/// Kept apart, since a function looks up the types of all its variables when it starts.
@inline(never)
private func casting<Actual, Wanted>(_ value: Actual, for body: (Wanted) throws -> Bool) rethrows -> Bool {
  try (value as? Wanted).map(body) ?? false
}
