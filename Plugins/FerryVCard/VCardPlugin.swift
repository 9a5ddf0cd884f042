@_exported import FerryGist
@_spi(Plugins) import FerryKit
import FerryText

extension ContentType {
  /// vCard 2.1.
  public static let vCard21: ContentType = ContentType(
    "dev.ferry.vcard-2.1", conformingTo: [.vCard], mimeTypes: ["text/vcard;version=2.1"], shortName: "vcf21",
    displayName: "vCard 2.1 file")
  /// vCard 3.0.
  public static let vCard3: ContentType = ContentType(
    "dev.ferry.vcard-3.0", conformingTo: [.vCard], mimeTypes: ["text/vcard;version=3.0"], shortName: "vcf3",
    displayName: "vCard 3.0 file")
  /// vCard 4.0.
  public static let vCard4: ContentType = ContentType(
    "dev.ferry.vcard-4.0", conformingTo: [.vCard], mimeTypes: ["text/vcard;version=4.0"], shortName: "vcf4",
    displayName: "vCard 4.0 file")
  /// vCard 4.0 as JSON (RFC 7095).
  public static let jCard: ContentType = ContentType(
    "dev.ferry.jcard", conformingTo: [.json, .contact], extensions: ["jcard"], mimeTypes: ["application/vcard+json"],
    displayName: "jCard file")
}

/// Reads and writes vCard 2.1, 3.0 and 4.0 and jCard, and converts contacts to and from text and `Gist`.
public struct VCardPlugin: Plugin {
  /// `vcard`.
  public let name: String = "vcard"

  /// Makes the plugin.
  public init() {}

  /// Adds the vCard types, their detectors and the handlers of ``Contact``.
  public func register(in registry: inout Registry) {
    registry.add(common: .vCard, for: "phones and address books")
    registry.add(Contact.self)
    registry.add(Detector([.vCard, .vCard21, .vCard3, .vCard4], detect: Self.detect))
    registry.add(Detector([.jCard]) { $0.startsJSONArrays(with: "vcard") ? .jCard : nil })
    registry.add(Detector([.meCard], detect: MECARD.detect))
    registry.add(Reader(.meCard, keeps: .everything, stream: MECARD.read))
    registry.add(Reader<Contact>.text)
    registry.add(Converter<Contact, String>.textForm)
    registry.add(Converter<Contact, Gist>.toGist)
    registry.add(Converter<Gist, Contact>.fromGist)
  }

  /// A card may follow a few stray lines, but not markup or an archive that merely quotes one.
  @Sendable private static func detect(_ sample: Detector.Sample) -> ContentType? {
    func lines(atMost count: Int) -> [String] {
      sample.text.split(maxSplits: count) { $0.isLineEnd }.prefix(count).map(start)
    }
    func start(of line: ArraySlice<UInt8>) -> String {
      let start = String(decoding: line.prefix(24), as: UTF8.self).asciiUppercased
      guard start.unicodeScalars.contains(where: \.isSpace) else { return start }
      return String(start.unicodeScalars.filter { !$0.isSpace })
    }
    // A card that was pasted from a QR code may have lost its line breaks.
    let isOneLine = lines(atMost: 1).first.map { $0.hasPrefix("BEGIN:VCARD") && $0.contains("VERS") } ?? false
    guard let begin = isOneLine ? 0 : lines(atMost: 32).firstIndex(of: "BEGIN:VCARD"),
      begin == 0 || TypeTree.system.type(of: Data(sample.bytes)).conforms(to: .plainText),
      !sample.text.isInsideQuotedCell(line: begin)
    else { return nil }
    let versions = Set(
      lines(atMost: .max).filter { $0.hasPrefix("VERSION:") }.map { Contact.Version(rawValue: String($0.dropFirst(8))) }
    )
    return versions.count == 1 ? versions.first??.contentType ?? .vCard : .vCard
  }
}

@_spi(Plugins) extension Contact: ItemReading, ItemWriting {
  /// Read vCard of any version, and jCard.
  public static var readers: [Reader<Contact>] {
    [
      Reader(.vCard, keeps: .everything, stream: CardReader.read),
      Reader(.jCard, keeps: .everything, stream: JCard.read),
    ]
  }

  /// Write each card's own version, one given version, jCard, or the photo.
  public static var writers: [Writer<Contact>] {
    let converting = Fidelity.everything.risking(.contactVersion)
    let cards = [nil, Version.vCard4, .vCard3, .vCard21].map { version in
      Writer<Contact>(version?.contentType ?? .vCard, keeps: version == nil ? .everything : converting) {
        sink, context in
        var writer = CardWriter()
        return RecordSink { contact in
          for card in try contact.converted(to: version ?? contact.version, context) {
            try writer.write(version == .vCard21 ? card.withParametersOf21(context) : card)
          }
          if writer.bytes.count > 1 << 16 { try sink.write(writer.take()) }
        } finish: {
          try sink.write(writer.take())
        }
      }
    }
    let images = [ContentType.png, .jpeg, .gif, .image].map { type in
      Writer<Contact>(type, keeps: Fidelity([.image]).requiring(.image)) { $0.photo ?? Data() }
        .declining("its photo is no \(type.displayName)") {
          !TypeTree.system.type(of: $0.photo ?? Data()).conforms(to: type)
        }
    }
    return cards + [Writer(.jCard, keeps: converting, stream: JCard.write)] + images
  }
}
