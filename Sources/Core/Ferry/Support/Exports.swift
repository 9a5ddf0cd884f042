// The API speaks in `Data` and `URL`. Full Foundation would double the start-up time and link ICU.
#if canImport(FoundationEssentials)
  @_exported import FoundationEssentials
#else
  @_exported import Foundation
#endif
