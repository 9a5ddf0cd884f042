import TestSupport
import Testing

struct CommandLineTests: ToolSuite {
  let scratch: Scratch

  init() throws {
    scratch = try Scratch()
    try scratch.write(
      """
      <gpx version="1.1" creator="test" xmlns="http://www.topografix.com/GPX/1/1">
      <wpt lat="1.5" lon="2.5"><ele>3</ele><name>Oak</name></wpt>
      <wpt lat="3.5" lon="4.5"><name>Elm</name></wpt>
      </gpx>
      """, to: "trip.gpx")
  }

  @Test func convertsAndReports() async throws {
    let run = await ferry("convert @trip.gpx -o @trip.txt --report @report.json")
    #expect(
      run == (
        0, "",
        "ferry: read 2 waypoints and wrote 2 waypoints\n  dropped elevations from 1 waypoint (@trip.gpx:2: 'Oak')\n"
      ))
    #expect(try scratch.read("trip.txt") == "Oak\nN 01° 30.000 E 002° 30.000\n\nElm\nN 03° 30.000 E 004° 30.000\n")
    let report = try scratch.read("report.json").replacing(scratch.url.path, with: "").filter {
      $0 != " " && $0 != "\n"
    }
    let loss =
      #""count":1,"description":"droppedelevationsfrom1waypoint","examples":["/trip.gpx:2:'Oak'"],"#
      + #""facet":"gpx.elevation","fields":["elevation"],"kind":"dropped","#
      + #""locations":[{"file":"/trip.gpx","line":2,"record":1}]"#
    #expect(report.contains(#""losses":[{\#(loss)}]"#))
    #expect(report.contains(#""read":2,"#))
    #expect(report.hasSuffix(#""String->public.plain-text"],"written":2}"#))
    #expect(await ferry("convert @trip.gpx -qo @trip.txt") == (0, "", ""))
  }

  @Test(arguments: [
    ("@trip.gpx --strict", 3), ("@cut.gpx", 1), ("/dev/null --from uris", 1), ("@trip.gpx @absent", 1),
    ("@trip.gpx --report @no/r.json", 1),
  ])
  func leavesTheOutputWhenItFails(arguments: String, status: Int32) async throws {
    try scratch.write("<gpx><wpt lat='1' lon='2'/><wpt", to: "cut.gpx")
    try scratch.write("old", to: "out.txt")
    #expect(await ferry("convert \(arguments) -o @out.txt").status == status)
    #expect(try scratch.read("out.txt") == "old" && scratch.names() == ["cut.gpx", "out.txt", "trip.gpx"])
  }

  @Test func mergesIntoOneOfItsInputs() async throws {
    try scratch.write("Ash 5.5, 6.5", to: "more")
    #expect(await ferry("convert @trip.gpx @more --output=@trip.gpx --strict") == (0, "", ""))
    #expect(try scratch.read("trip.gpx").ranges(of: "<wpt ").count == 3)
  }

  @Test func splits() async throws {
    #expect(await ferry("convert @trip.gpx --split --to gpx10 -o @parts") == (0, "", ""))
    #expect(try scratch.names(in: "parts") == ["Elm.gpx", "Oak.gpx"])
    #expect(try scratch.read("parts/Elm.gpx").contains("<gpx version=\"1.0\" creator=\"test\""))
  }

  @Test(arguments: [
    ("covnert", "unknown command 'covnert'; did you mean 'convert'?"),
    ("convert a --strcit", "unknown option '--strcit'; did you mean '--strict'?"),
    ("convert a --to gxp", "unknown type 'gxp'; did you mean 'gpx'?"),
    ("convert a -o b.qqqqq", "unknown type 'qqqqq'; 'ferry formats' lists them"),
    ("convert a", "say what to write: give --to TYPE, or an output with an extension"),
    ("convert a --to", "--to needs a value: TYPE"),
    ("convert a --split --to gpx", "--split needs a folder: give one with -o"), ("route gpx", "route takes FROM TO"),
    ("convert a -o b.txt --report a", "the report needs a file of its own"),
    ("convert a -o b.txt --limit dept=1", "unknown limit 'dept'; did you mean 'depth'?"),
    (
      "convert a -o b.txt --option x=1",
      "there is no option 'x'; the options are csv.columns, csv.dates, csv.decimals, csv.separator, encoding, gpx.valid, zone"
    ),
    (
      "convert a -o b.txt --option encoding=x",
      "the option 'encoding' cannot be 'x'; it takes the name of a charset, such as windows-1251 or Shift_JIS"
    ),
  ])
  func explainsWrongUsage(line: String, message: String) async {
    let run = await ferry(line)
    #expect(run.status == 2 && run.error.hasPrefix("ferry: \(message)\nTry 'ferry "))
  }

  @Test func setsAnOption() async throws {
    try Data("BEGIN:VCARD\nVERSION:3.0\nFN:".utf8 + [0xCB, 0xE5, 0xF1] + "\nEND:VCARD".utf8).write(to: scratch["a.vcf"])
    #expect(await ferry("convert @a.vcf -o @a.txt --option encoding=cp1251") == (0, "", ""))
    #expect(try scratch.read("a.txt") == "Лес")
    #expect(await ferry("convert --help").output.contains("Names for --option:\n  csv.columns  "))
  }

  @Test func raisesALimitThatItNames() async {
    #expect(
      await ferry("convert @trip.gpx --to gpx -o /dev/null --limit depth=2").error
        == "ferry: @trip.gpx:2: the input has more than 2 levels of nesting; if it is sound, raise the limit 'depth' with --limit\n"
    )
    #expect(await ferry("convert @trip.gpx --to gpx -o /dev/null --limit depth=1K").status == 0)
  }

  @Test func keepsControlCharactersOffTheTerminal() async throws {
    try scratch.write("Evil \u{1B}[2J name that goes on for a while", to: "evil.txt")
    let run = await ferry("convert @evil.txt -o @out.gpx")
    #expect(run.status == 1 && run.error.contains("Evil  [2J"))
  }

  @Test func identifies() async {
    #expect(
      await ferry("identify @absent @trip.gpx") == (
        1,
        "@trip.gpx: dev.ferry.gpx-1.1 (com.topografix.gpx, public.xml, public.text, public.data, public.content, public.item)\n",
        "ferry: @absent: cannot read: no such file or directory\n"
      ))
  }

  @Test func inspects() async {
    #expect(
      await ferry("route gpx gpx").output.hasPrefix(
        "1. com.topografix.gpx -> GPX.Record -> com.topografix.gpx\n   loses nothing\n"))
    #expect(
      await ferry("route pdf gpx").error
        == "ferry: no route from com.adobe.pdf to com.topografix.gpx; no plugin can make anything else of it\n")
    #expect(
      await ferry("types gpx").output.hasPrefix(
        "com.topografix.gpx (gpx)\n├── dev.ferry.gpx-1.0 (gpx10)\n└── dev.ferry.gpx-1.1 (gpx11)\n"))
    #expect(await ferry("plugins").output.contains("gpx\n  reads     com.topografix.gpx as GPX.Record\n"))
    #expect(await ferry("--version").output == "ferry 0.4.0\n")
    #expect(await ferry("convert --help").output.contains("Examples:\n  ferry convert ride.fit"))
  }
}
