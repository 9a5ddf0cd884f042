// The kit speaks in `Markup`, and in the core's sources, sinks and contexts.
@_exported import Ferry
@_exported import FerryXML
