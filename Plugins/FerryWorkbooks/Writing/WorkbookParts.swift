/// The parts of a workbook of one sheet that are always the same.
enum WorkbookParts {
  static let mainNamespace: String = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
  static let declaration: String = #"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"# + "\n"
  static let sheetPath: String = "xl/worksheets/sheet1.xml"

  private static let packageNamespace: String = "http://schemas.openxmlformats.org/package/2006"
  private static let relationships: String = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
  private static let mediaType: String = "application/vnd.openxmlformats-officedocument.spreadsheetml"

  static var all: [(path: String, xml: String)] {
    [
      ("[Content_Types].xml", contentTypes),
      ("_rels/.rels", list(of: [("officeDocument", "xl/workbook.xml")])),
      ("xl/workbook.xml", workbook),
      ("xl/_rels/workbook.xml.rels", list(of: [("worksheet", "worksheets/sheet1.xml"), ("styles", "styles.xml")])),
      ("xl/styles.xml", CellStyle.styleSheet),
    ]
  }

  private static var contentTypes: String {
    """
    <Types xmlns="\(packageNamespace)/content-types">\
    <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>\
    <Default Extension="xml" ContentType="application/xml"/>\
    <Override PartName="/xl/workbook.xml" ContentType="\(mediaType).sheet.main+xml"/>\
    <Override PartName="/\(sheetPath)" ContentType="\(mediaType).worksheet+xml"/>\
    <Override PartName="/xl/styles.xml" ContentType="\(mediaType).styles+xml"/>\
    </Types>
    """
  }

  private static var workbook: String {
    """
    <workbook xmlns="\(mainNamespace)" xmlns:r="\(relationships)"><bookViews><workbookView/></bookViews>\
    <sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>
    """
  }

  private static func list(of parts: [(kind: String, target: String)]) -> String {
    let entries = zip(1..., parts).map { number, part in
      #"<Relationship Id="rId\#(number)" Type="\#(relationships)/\#(part.kind)" Target="\#(part.target)"/>"#
    }
    return #"<Relationships xmlns="\#(packageNamespace)/relationships">\#(entries.joined())</Relationships>"#
  }
}
