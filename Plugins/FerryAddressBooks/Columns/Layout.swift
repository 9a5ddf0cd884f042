import FerryKit

/// The headings under which contacts are written. A `#` stands for the number of a block, of which there are as many as
/// the contacts need.
struct Layout: Sendable {
  /// Who the table is for, which decides how its cells are guarded against a spreadsheet.
  enum Audience {
    case spreadsheet, importer, directory
  }

  let columns: [Column]
  let audience: Audience
  /// What parts the groups or the nicknames in a cell.
  let listSeparator: String
  /// The column of each part that is in no block.
  let singles: [Column.Part: Int]
  /// The room for the blocks, by the raw values of their kinds.
  let shelves: [Shelf]

  init(for type: ContentType) {
    switch type {
    case .googleCSV: self = Self.google
    case .outlookCSV: self = Self.outlook
    default: self = Self.plain
    }
  }

  /// The layout of a table that someone has made.
  init(own columns: [Column]) {
    // In such a heading, a number sign is only text.
    let plain = columns.map {
      Column(part: $0.part, label: $0.label, number: $0.number, heading: $0.heading.replacing("#", with: ""))
    }
    self.init(plain, for: .spreadsheet, listSeparator: "; ")
  }

  private init(_ columns: [Column], for audience: Audience, listSeparator: String) {
    self.columns = columns
    self.audience = audience
    self.listSeparator = listSeparator
    shelves = Column.Kind.allCases.map { Shelf(of: $0, among: columns) }
    var singles: [Column.Part: Int] = [:]
    for (index, column) in columns.enumerated() where column.kind == nil {
      let isNamed = column.part == .unknown || column.part == .setting
      singles[isNamed ? .property(KeptColumn.propertyName(for: column.heading)) : column.part] = index
    }
    self.singles = singles
  }

  private init(_ headings: [String], for audience: Audience, listSeparator: String) {
    var columns = Vocabulary.columns(of: headings.map { $0.replacing("#", with: "1") })
    for index in columns.indices { columns[index].heading = headings[index] }
    self.init(columns, for: audience, listSeparator: listSeparator)
  }

  private init(_ list: String, for audience: Audience, listSeparator: String) {
    self.init(list.split(separator: ",").map(\.trimmed), for: audience, listSeparator: listSeparator)
  }

  func hasSlots(for kind: Column.Kind) -> Bool { !shelves[kind.rawValue].slots.isEmpty }

  /// Thunderbird's attributes, in the order of `Vocabulary.attributes`.
  static let ldif: Layout = Layout(Vocabulary.attributes.map(\.value), for: .directory, listSeparator: ";")

  static let plain: Layout = Layout(
    """
    Name,Prefix,First name,Middle name,Last name,Suffix,Nickname,Company,Department,Job title,Phone #,Phone # label,
    E-mail #,E-mail # label,Address # street,Address # extended,Address # PO box,Address # city,Address # region,
    Address # postal code,Address # country,Address # label,Website #,Website # label,Birthday,Anniversary,
    Event # value,Event # label,Relation #,Relation # label,Categories,Notes,Photo,Coordinates,UID
    """, for: .spreadsheet, listSeparator: "; ")

  private static let google: Layout = Layout(
    """
    First Name,Middle Name,Last Name,Phonetic First Name,Phonetic Middle Name,Phonetic Last Name,Name Prefix,Name Suffix,
    Nickname,File As,Organization Name,Organization Title,Organization Department,Birthday,Notes,Photo,Labels,
    E-mail # - Label,E-mail # - Value,Phone # - Label,Phone # - Value,Address # - Label,Address # - Street,
    Address # - City,Address # - PO Box,Address # - Region,Address # - Postal Code,Address # - Country,
    Address # - Extended Address,Relation # - Label,Relation # - Value,Website # - Label,Website # - Value,
    Event # - Label,Event # - Value,Custom Field # - Label,Custom Field # - Value
    """, for: .importer, listSeparator: " ::: ")

  private static let outlook: Layout = Layout(
    """
    Title,First Name,Middle Name,Last Name,Suffix,Company,Department,Job Title,Business Street,Business Street 2,
    Business Street 3,Business City,Business State,Business Postal Code,Business Country/Region,Home Street,
    Home Street 2,Home Street 3,Home City,Home State,Home Postal Code,Home Country/Region,Other Street,Other Street 2,
    Other Street 3,Other City,Other State,Other Postal Code,Other Country/Region,Assistant's Phone,Business Fax,
    Business Phone,Business Phone 2,Callback,Car Phone,Company Main Phone,Home Fax,Home Phone,Home Phone 2,ISDN,
    Mobile Phone,Other Fax,Other Phone,Pager,Primary Phone,Radio Phone,TTY/TDD Phone,Telex,Account,Anniversary,
    Assistant's Name,Billing Information,Birthday,Business Address PO Box,Categories,Children,Directory Server,
    E-mail Address,E-mail Type,E-mail Display Name,E-mail 2 Address,E-mail 2 Type,E-mail 2 Display Name,
    E-mail 3 Address,E-mail 3 Type,E-mail 3 Display Name,Gender,Government ID Number,Hobby,Home Address PO Box,Initials,
    Internet Free Busy,Keywords,Language,Location,Manager's Name,Mileage,Notes,Office Location,
    Organizational ID Number,Other Address PO Box,Priority,Private,Profession,Referred By,Sensitivity,Spouse,User 1,
    User 2,User 3,User 4,Web Page,Nickname
    """, for: .importer, listSeparator: ";")
}
