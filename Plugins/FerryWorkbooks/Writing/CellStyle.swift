import FerryKit

/// How a cell is shown. Every workbook that Ferry writes has all of these.
enum CellStyle: Hashable {
  case general, heading, text, day, clock
  case time(isUTC: Bool, hasFraction: Bool)
  /// A number with so many decimals. Excel would show a long whole one with an exponent.
  case fixed(decimals: Int)

  private static let all: [CellStyle] =
    [.general, .heading, .text, .day]
    + [false, true].flatMap { isUTC in [false, true].map { .time(isUTC: isUTC, hasFraction: $0) } }
    + (0...NumberFormat.mostDigits).map { .fixed(decimals: $0) } + [.clock]
  private static let numbers: [CellStyle: Int] = Dictionary(uniqueKeysWithValues: zip(all, 0...))
  private static let firstCustomFormat: Int = 164
  /// The built-in format that keeps a cell text, also when it is edited.
  private static let textFormat: Int = 49

  /// The part `styles.xml`.
  static var styleSheet: String {
    let formats = all.compactMap { style in
      style.code.map { #"<numFmt numFmtId="\#(style.format)" formatCode="\#($0)"/>"# }
    }
    let styles = all.map { style in
      #"<xf numFmtId="\#(style.format)" fontId="\#(style == .heading ? 1 : 0)" fillId="0" borderId="0" xfId="0" "#
        + #"applyNumberFormat="1" applyFont="1"/>"#
    }
    return """
      <styleSheet xmlns="\(WorkbookParts.mainNamespace)">\
      <numFmts count="\(formats.count)">\(formats.joined())</numFmts>\
      <fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>\
      <font><b/><sz val="11"/><name val="Calibri"/></font></fonts>\
      <fills count="2"><fill><patternFill patternType="none"/></fill>\
      <fill><patternFill patternType="gray125"/></fill></fills>\
      <borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>\
      <cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>\
      <cellXfs count="\(styles.count)">\(styles.joined())</cellXfs>\
      <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>\
      </styleSheet>
      """
  }

  /// What a cell's attribute `s` says.
  var number: Int { Self.numbers[self] ?? 0 }

  private var format: Int {
    switch self {
    case .general: 0
    case .heading, .text: Self.textFormat
    case .day, .clock, .time, .fixed: Self.firstCustomFormat + number
    }
  }

  /// The format's code as it stands in an attribute, unless it is a built-in one.
  private var code: String? {
    switch self {
    case .general, .heading, .text: nil
    case .day: #"yyyy\-mm\-dd"#
    case .clock: "hh:mm"
    case .time(let isUTC, let hasFraction): Self.timeFormat(isUTC: isUTC, hasFraction: hasFraction)
    case .fixed(let decimals): decimals == 0 ? "0" : "0." + String(repeating: "0", count: decimals)
    }
  }

  private static func timeFormat(isUTC: Bool, hasFraction: Bool) -> String {
    var code = #"yyyy\-mm\-dd\ hh:mm:ss"#
    if hasFraction { code += ".000" }
    if isUTC { code += "&quot; UTC&quot;" }
    return code
  }
}
