// The kit speaks in the core's sources and sinks, and enforces the limits on archives.
@_exported import Ferry
@_exported import FerryZip
