/// What a ``Plugin`` registers into. The content types that handlers and detectors name are added with them.
public struct Registry {
  static let coreName: String = "core"

  private(set) var types: [ContentType] = []
  private(set) var recordTypes: [RecordType] = []
  /// What each of the record types declares.
  private(set) var ownHandlers: [[Handler]] = []
  private(set) var handlers: [Handler] = []
  var detectors: [Detector] = []
  private(set) var databases: [any TypeDatabase] = []
  var envelopes: [Envelope] = []
  private(set) var limits: [Limit] = []
  var options: [OptionDeclaration] = []
  var edits: [RecordEdit] = []
  private(set) var lenses: [RecordLens] = []
  private(set) var commonTypes: [(ContentType, String)] = []
  private(set) var advice: [ContentType: String] = [:]

  /// Adds the readers and writers that a type declares through ``ItemReading`` and ``ItemWriting``.
  public mutating func add(_ type: (some Sendable).Type) { addHandlers(of: type) }

  /// Adds the readers and writers of a type that has both, without having to ask the runtime whether it does.
  public mutating func add(_ type: (some ItemReading & ItemWriting).Type) {
    recordTypes.append(RecordType(type))
    ownHandlers.append(type.erasedReaders + type.erasedWriters)
  }

  package mutating func addHandlers(of type: (some Sendable).Type) {
    recordTypes.append(RecordType(type))
    ownHandlers.append(RecordType(type).ownHandlers)
  }

  /// Adds a content type that no handler names.
  public mutating func add(_ type: ContentType) { types.append(type) }
  /// Adds a content type that the plugin knows and cannot read, with what a user can do about such a file.
  @_spi(Plugins) public mutating func add(unreadable type: ContentType, advice: String) {
    types.append(type)
    self.advice[type] = advice
  }
  /// Says that many people need a type, so that a list of formats shows it first. `use` completes "for …".
  public mutating func add(common type: ContentType, for use: String) { commonTypes.append((type, use)) }
  /// Adds a reader.
  public mutating func add<Record>(_ reader: Reader<Record>) { handlers.append(reader.erased) }
  /// Adds a writer.
  public mutating func add<Record>(_ writer: Writer<Record>) { handlers.append(writer.erased) }
  /// Adds a converter.
  public mutating func add<Input, Output>(_ converter: Converter<Input, Output>) { handlers.append(converter.erased) }
  /// Adds a converter that no route can take.
  @available(*, deprecated, message: "a converter from a type to itself never runs, since no route meets a type twice")
  public mutating func add<Record>(_ converter: Converter<Record, Record>) { handlers.append(converter.erased) }
  /// Adds a transcoder.
  public mutating func add(_ transcoder: Transcoder) { handlers.append(transcoder.erased) }
  /// Adds a rule that knows a type by its content.
  public mutating func add(_ detector: Detector) { detectors.append(detector) }
  /// Adds types that are looked up when the declared ones have no exact answer.
  public mutating func add(_ database: any TypeDatabase) { databases.append(database) }

  /// Adds a wrapping, such as compression.
  public mutating func add(_ envelope: Envelope) { envelopes.append(envelope) }
  /// Adds a limit that the plugin's handlers enforce, so that the command line can raise it.
  public mutating func add(_ limit: Limit) { limits.append(limit) }
  /// Adds an option that the plugin's handlers read, so that it can be set by name.
  public mutating func add<Value>(_ option: FormatOption<Value>) { options.append(option.declaration) }
  /// Adds an edit that users can ask for by its name.
  public mutating func add(_ edit: RecordEdit) { edits.append(edit) }
  /// Adds a lens, through which the edits of one type work on another.
  public mutating func add(_ lens: RecordLens) { lenses.append(lens) }

  mutating func removeHandlers(where isRemoved: (Handler) -> Bool) {
    handlers.removeAll(where: isRemoved)
    for index in ownHandlers.indices { ownHandlers[index].removeAll(where: isRemoved) }
  }

  /// Every content type that was added or named, with its ancestors.
  ///
  /// Each declaration is given once. Two of one identifier both stay, so that they can be held against each other.
  var declaredTypes: [ContentType] {
    var found: [ContentType] = []
    var seen: Set<ObjectIdentifier> = []
    func add(_ type: ContentType?) {
      guard let type, seen.insert(type.declarationIdentity).inserted else { return }
      found.append(type)
      found += type.ancestors.filter { seen.insert($0.declarationIdentity).inserted }
    }

    for type in types { add(type) }
    for list in [handlers] + ownHandlers {
      for index in list.indices {
        add(list[index].input.contentType)
        add(list[index].output.contentType)
      }
    }
    for detector in detectors { detector.types.forEach(add) }
    for envelope in envelopes { add(envelope.type) }
    return found
  }
}
