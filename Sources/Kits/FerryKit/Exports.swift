// The core uses the helpers for text and bytes too, so they have a module below it. This is their way to plugins.
@_exported import FerryBasics
@_exported import FerryGist
