// The headings of Google, Outlook, Thunderbird, Yahoo, LinkedIn and people's own lists, in English, German, French and
// Spanish. To read another layout, add its words here. All are in lower case, without blanks, marks and accents.
extension Vocabulary {
  /// Words that say what a phone number, an address or a link is for.
  static let labelWords: KeyValuePairs<String, String> = [
    "home": "home personal private privat domicile perso particular casa",
    "work": "work business office geschaftlich dienstlich bureau professionnel trabajo",
    "other": "other weitere weiterer weiteres andere autre otro otra",
  ]

  static let ignoredWords: Set<Substring> = ["de", "del", "du", "la", "r", "e"]

  static let numberWords: Set<Substring> = ["number", "no", "nr", "nummer", "numero", "num"]

  static let houseNumberWords: Set<Substring> = ["hausnummer", "hausnr", "housenumber", "houseno", "streetnumber"]

  /// Whole headings, with what they hold and the label that they imply.
  static let wholeHeadings: [(words: String, part: Column.Part, label: String?)] = [
    (
      "name fullname displayname contact contactname anzeigename nom nomaafficher nomcomplet nombrecompleto nombreparamostrar",
      .fullName, nil
    ),
    ("title prefix nameprefix salutation anrede titel titre civilite tratamiento", .prefix, nil),
    ("firstname first givenname forename vorname prenom nombre", .given, nil),
    ("middlename middle additionalname weiterevornamen 2vorname deuxiemeprenom segundonombre", .middle, nil),
    ("lastname last familyname surname nachname familienname nomdefamille apellidos apellido", .family, nil),
    ("apellido1 primerapellido apellidopaterno", .family, nil),
    ("apellido2 segundoapellido apellidomaterno", .secondFamily, nil),
    ("suffix namesuffix suffixe sufijo", .suffix, nil),
    ("nickname nicknames spitzname surnom apodo sobrenombre", .nicknames, nil),
    (
      "company companyname organization organisation organizationname organization1name employer firma societe entreprise organizacion empresa",
      .company, nil
    ),
    ("department organizationdepartment organization1department abteilung service departamento", .department, nil),
    ("jobtitle position organizationtitle organization1title arbeitstitel fonction puesto cargo", .jobTitle, nil),
    ("notes note comments comment notizen notiz bemerkung bemerkungen remarques notas comentarios", .note, nil),
    ("categories category labels groups group groupmembership tags kategorien categorias", .categories, nil),
    ("uid", .identifier, nil), ("photo", .photo, nil),
    (
      "birthday birthdate dateofbirth dob geburtstag geburtsdatum anniversaire datedenaissance cumpleanos fechadenacimiento",
      .birthday, nil
    ),
    ("born bday geb gebdatum gebdat geboren geborenam naissance nacimiento fechanacimiento", .birthday, nil),
    ("birthyear geburtsjahr anneedenaissance", .birthYear, nil),
    ("birthmonth geburtsmonat moisdenaissance", .birthMonth, nil),
    ("jourdenaissance", .dayOfBirth, nil),
    ("anniversary jahrestag anniversairedemariageoufete aniversario", .anniversary, nil),
    ("coordinates", .position, nil), ("latitude lat", .latitude, nil), ("longitude lon lng", .longitude, nil),
    (
      "gender geschlecht sexe sexo priority prioritat priorite prioridad sensitivity vertraulichkeit criterediffusion",
      .setting, nil
    ),
    ("criteredediffusion confidencialidad prive privado", .setting, nil),
    ("primaryphone haupttelefon telephoneprincipal telefonoprincipal", .value(.phone), "main"),
    ("companymainphone telefonfirma telephonesociete", .value(.phone), "work main"),
    ("carphone autotelefon telephonevoiture", .value(.phone), "car"), ("isdn rnis rdsi", .value(.phone), "isdn"),
    ("assistantsphone telefonassistent telephonedelassistante", .value(.phone), "Assistant"),
    ("callback ruckmeldung rappel", .value(.phone), "Callback"), ("radiophone radiotelephone", .value(.phone), "Radio"),
    ("ttytddphone telefonfurhorbehinderte telephonetddtty", .value(.phone), "TTY/TDD"),
    ("telex", .value(.phone), "Telex"),
    ("yahoophone", .value(.phone), "Yahoo"), ("whatsapp", .value(.phone), "WhatsApp"),
    ("primaryemail primareemailadresse adresseelectroniqueprincipale", .value(.email), nil),
    ("secondaryemail sekundareemailadresse adresseelectroniquesecondaire", .value(.email), nil),
    ("phoneticfirstname givennameyomi givenyomi", .property("X-PHONETIC-FIRST-NAME"), nil),
    ("phoneticmiddlename additionalnameyomi", .property("X-PHONETIC-MIDDLE-NAME"), nil),
    ("phoneticlastname familynameyomi surnameyomi", .property("X-PHONETIC-LAST-NAME"), nil),
    ("skype skypeid", .property("X-SKYPE"), nil), ("aimid screenname", .property("X-AIM"), nil),
  ]

  /// What is left of a heading without its label and its number.
  static let blockHeadings: [(words: String, part: Column.Part, label: String?)] = [
    (
      "phone phonenumber phoneno phonevalue telephone telephonenumber tel telefon telefonnummer telefono festnetz landline",
      .value(.phone), nil
    ),
    (
      "mobile mobilephone mobilenumber cell cellphone cellular handy mobil mobiltelefon mobiltelnr telmobile portable",
      .value(.phone), "cell"
    ),
    ("phones rufnummer telefonnr telnr ruf fon tlf tfno", .value(.phone), nil),
    ("mobilnummer handynummer mobilfunk gsm", .value(.phone), "cell"),
    ("telephoneportable telefonomovil movil celular", .value(.phone), "cell"),
    ("fax faxnumber faxnummer telecopie", .value(.phone), "fax"),
    ("pager pagernumber pagernummer recepteurradiomessagerie", .value(.phone), "pager"),
    ("phonelabel phonetype phonestype", .label(.phone), nil),
    (
      "mail mailaddress mailvalue email emailaddress emailvalue alternateemail mailadresse emailadresse courriel",
      .value(.email), nil
    ),
    (
      "adressemessagerie adressemail adresseelectronique correo correoelectronico direccioncorreoelectronico",
      .value(.email), nil
    ),
    ("emails emailsaddress emailsvalue", .value(.email), nil), ("emailstype", .label(.email), nil),
    ("maillabel mailtype emaillabel emailtype mailtyp typemessagerie", .label(.email), nil),
    ("maildisplayname mailangezeigtername", .detail(.email), nil),
    ("website websitevalue webpage web url homepage webseite pageweb siteweb paginaweb", .value(.link), nil),
    ("websitelabel websitetype", .label(.link), nil),
    ("street addressstreet streetaddress straße strasse rue calle", .street, nil),
    ("strassenr straßenr strassehausnummer straßehausnummer strasseundhausnummer straßeundhausnummer", .street, nil),
    ("address addressformatted adresse anschrift direccion", .value(.address), nil),
    ("addresslabel addresstype", .label(.address), nil),
    ("addressextendedaddress addressextended", .secondStreet, nil),
    ("pobox addresspobox postfach bp boitepostale", .box, nil),
    ("city town addresscity ort stadt wohnort ville ciudad", .city, nil),
    ("state region province county addressregion bundesland bundeslandkanton depregion provincia", .region, nil),
    ("postalcode postcode zip zipcode addresspostalcode postleitzahl plz codepostal codigopostal cp", .postalCode, nil),
    ("country countryregion addresscountry land landregion pays paysregion pais paisoregion", .country, nil),
    ("relation relationvalue", .value(.relation), nil), ("relationlabel relationtype", .label(.relation), nil),
    ("eventvalue", .value(.event), nil), ("eventlabel eventtype", .label(.event), nil),
    ("imvalue", .value(.messenger), nil), ("imtype imlabel", .label(.messenger), nil),
    ("imservice", .detail(.messenger), nil),
    ("customfieldvalue", .value(.custom), nil), ("customfieldlabel customfieldtype", .label(.custom), nil),
  ]

  /// Headings that hold something else where a table has one heading, and lacks another.
  static let exceptions: [(heading: String, beside: String, without: String?, part: Column.Part)] = [
    ("nom", "prenom", nil, .family), ("name", "vorname", "nachname", .family),
    ("title", "yahoophone", nil, .jobTitle), ("title", "company", "jobtitle", .jobTitle),
    ("title", "organization", "jobtitle", .jobTitle), ("birthday", "birthmonth", nil, .dayOfBirth),
    ("geburtstag", "geburtsmonat", nil, .dayOfBirth), ("ort", "ortprivat", nil, .unknown),
    ("privat", "vertraulichkeit", nil, .setting), ("private", "sensitivity", nil, .setting),
  ]

  /// A heading by which a layout is known whose dates always have the month first.
  static let monthFirstHeading: String = "yahoophone"

  /// What Outlook writes for an empty date or setting.
  static let fillers: Set<String> = [
    "0/0/00", "0.0.00", "00/00/00", "0-0-00", "unspecified", "normal", "false", "keine angabe", "aus", "falsch",
    "non spécifié", "non spécifié(e)", "normale", "faux", "sin especificar", "falso",
  ]

  /// What people type where they have no value.
  static let placeholders: Set<String> = ["-", "--", "?", "n/a", "na", "none", "unknown", "keine", "k.a."]

  /// The labels that layouts use for those of `Contact.Labeled`.
  static let labels: [String: String] = [
    "mobile": "cell", "workfax": "work fax", "homefax": "home fax", "otherfax": "other fax", "work mobile": "work cell",
    "home mobile": "home cell", "business": "work", "privat": "home", "andere": "other",
  ]

  /// The labels of links, relations and events that Apple's and Google's cards mark, so that they are translated.
  static let markedLabels: Set<String> = [
    "HomePage", "Anniversary", "Mother", "Father", "Parent", "Brother", "Sister", "Child", "Friend", "Spouse",
    "Partner",
    "Assistant", "Manager",
  ]

  /// The labels of Outlook's columns for the kinds of phone that its cards have in `X-MS-TEL`.
  static let outlookPhoneLabels: [String: String] = [
    "ASSISTANT": "Assistant", "COMPANY": "work main", "CALLBACK": "Callback", "RADIO": "Radio", "TTYTDD": "TTY/TDD",
  ]

  /// Outlook's columns for the relations that it knows, under their labels in lower case.
  static let relationHeadings: [String: String] = [
    "spouse": "Spouse", "child": "Children", "manager": "Manager's Name", "assistant": "Assistant's Name",
  ]

  /// Outlook's columns for the properties that its own cards and Evolution's have.
  static let outlookHeadings: [String: String] = [
    "ROLE": "Profession", "FBURL": "Internet Free Busy", "X-MS-SPOUSE": "Spouse", "X-EVOLUTION-SPOUSE": "Spouse",
    "X-MS-MANAGER": "Manager's Name", "X-EVOLUTION-MANAGER": "Manager's Name", "X-MANAGER": "Manager's Name",
    "X-MS-ASSISTANT": "Assistant's Name", "X-EVOLUTION-ASSISTANT": "Assistant's Name",
    "X-ASSISTANT": "Assistant's Name",
    "X-MS-CHILD": "Children",
  ]

  /// LDIF's attributes as Thunderbird writes them, each with a heading that means the same. Aliases follow a slash.
  static let attributes: KeyValuePairs<String, String> = [
    "givenName": "First Name", "sn/surname": "Last Name", "cn/commonName": "Name",
    "mozillaNickname/xmozillanickname": "Nickname", "mail": "E-mail",
    "mozillaSecondEmail/xmozillasecondemail": "E-mail 2",
    "nsAIMid/nscpAIMScreenName": "Screen Name", "telephoneNumber": "Work Phone", "homePhone": "Home Phone",
    "facsimiletelephonenumber/fax": "Fax", "pager/pagerphone": "Pager", "mobile/cellphone/carphone": "Mobile",
    "mozillaHomeStreet/homeStreet": "Home Street", "mozillaHomeStreet2": "Home Street 2",
    "mozillaHomeLocalityName": "Home City",
    "mozillaHomeState": "Home State", "mozillaHomePostalCode": "Home ZIP", "mozillaHomeCountryName": "Home Country",
    "street/streetaddress": "Work Street", "mozillaWorkStreet2": "Work Street 2", "postOfficeBox": "Work PO Box",
    "l/locality": "Work City", "st/region": "Work State", "postalCode/zip": "Work ZIP", "c/countryname": "Work Country",
    "title": "Job Title", "ou/department/orgunit": "Department", "o/company": "Company",
    "mozillaWorkUrl/workurl/labeledURI": "Work Web Page", "mozillaHomeUrl/homeurl": "Home Web Page",
    "birthyear": "Birth Year", "birthmonth": "Birth Month", "birthday": "Birth Day", "description/notes": "Notes",
    "mozillaCustom1/custom1": "Custom 1", "mozillaCustom2/custom2": "Custom 2", "mozillaCustom3/custom3": "Custom 3",
    "mozillaCustom4/custom4": "Custom 4",
  ]
}
