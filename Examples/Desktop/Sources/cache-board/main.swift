// Two lanes of geocaches. Drop in a cache, text, or a file of places in any format.
import Widgets

func cache(_ name: String, _ code: String, _ position: String, _ summary: String) throws -> Geocache {
  Geocache(
    name: name, summary: summary, coordinate: try Coordinate(parsing: position),
    listing: Geocache.Listing(code: code, kind: .traditional))
}

var heron: Geocache = try cache(
  "Heron Steps", "GCZZ01A", "N 47° 36.123 W 122° 19.456", "Count the steps down to the water.")
heron.listing?.hint = "under the flat stone"
heron.image = Data(
  base64Encoded: """
    iVBORw0KGgoAAAANSUhEUgAAADAAAAAwCAMAAABg3Am1AAAAD1BMVEW/4/X3yUg/kUIvcDIvgO3IUTe5AAAAeElEQVRIx+3RSwrEMAwEUas69z\
    9zfoSMQcJuyGpwr+ttpNbWPlmcc3tDRHgiwhT/AOwrjf5AJaoemjVMgQnAE2AKcqFx3wlJ456uLwSpkCoBmZAqAZmQSkEi1G/UI9Viqv8Rk/0r\
    ZvtHzPe3cPpLWP0hNnMLLFBsB6KNDfKk673nAAAAAElFTkSuQmCC
    """)
let others: [Geocache] = try [
  cache("Otter Bend", "GCZZ01B", "N 47° 37.230 W 122° 20.958", "A quick one by the path."),
  cache("Salt & Slate", "GCZZ01C", "N 47° 36.158 W 122° 20.359", "Mind the gulls."),
  cache("Old Oak", "GCZZ01D", "N 47° 38.400 W 122° 17.700", "Ten steps north of the gate."),
]

let app: App = App(
  hint: "Drag caches between the lanes or out. Drop in text, GPX, KML, GeoJSON, CSV or a Pocket Query.")
let lanes: [Lane<Geocache>] = [("In progress", [heron] + others.prefix(2)), ("Completed", [others[2]])].map {
  title, caches in
  Lane(title, caches, in: app) { cache in
    let facts = [cache.listing?.code, cache.coordinate?.degreesAndMinutes, cache.image.map { _ in "photo" }]
    return (cache.name, facts.compactMap(\.self).joined(separator: " · "))
  }
}

// A cache that comes back from the editor takes the place of its old self.
for lane in lanes {
  lane.onArrival = { rows in
    let codes = Set(lane.list.entries.filter { rows.contains($0.id) }.compactMap(\.value?.listing?.code))
    for list in lanes.map(\.list) {
      for entry in list.entries where !rows.contains(entry.id) && entry.value?.listing?.code.map(codes.contains) == true
      { list.remove(entry.id) }
    }
  }
}

runWindow(
  "Cache board", width: 760, height: 380, content: [stack(lanes.map(\.widget), across: true, spacing: 14), app.status])
