/// The elements of a sheet besides its rows and cells. Any that is not listed here is reported.
enum SheetElements {
  /// Those that are read elsewhere, or only say how the sheet looks, prints and can be edited.
  static let accountedFor: Set<String> = [
    "mergeCells", "hyperlinks", "drawing", "legacyDrawing", "legacyDrawingHF", "tableParts",
    "sheetPr", "dimension", "sheetViews", "customSheetViews", "sheetFormatPr", "sheetCalcPr", "phoneticPr",
    "conditionalFormatting", "autoFilter", "sortState", "ignoredErrors", "cellWatches",
    "printOptions", "pageMargins", "pageSetup", "rowBreaks", "colBreaks", "headerFooter",
    "sheetProtection", "protectedRanges", "dataValidations", "extLst",
  ]

  /// Those that wrap others, and whose own attributes only declare namespaces.
  static let tellingOnlyByText: Set<String> = ["AlternateContent"]
}
