@_spi(Plugins) import FerryKit

extension Contact.Property {
  /// The `TYPE` of vCard 2.1 and 3.0 for each common media type.
  private static let formats: KeyValuePairs<String, String> = [
    "JPEG": "image/jpeg", "JPG": "image/jpeg", "PNG": "image/png", "GIF": "image/gif", "BMP": "image/bmp",
    "TIFF": "image/tiff",
    "WEBP": "image/webp", "HEIC": "image/heic", "BASIC": "audio/basic", "WAVE": "audio/wav", "AIFF": "audio/aiff",
    "X509": "application/pkix-cert", "PGP": "application/pgp-keys",
  ]
  private static let anyBytes: String = "application/octet-stream"

  /// The media type and the base64 of a `data:` URI.
  var dataURI: (mediaType: String, base64: String)? {
    guard raw.startsIgnoringCase(with: "data:") else { return nil }
    let (head, digits) = raw.unescaped.parted(at: ",") ?? (raw.unescaped, "")
    guard head.asciiLowercased.hasSuffix(";base64") else { return nil }
    let hasBlanks = digits.containsByte { $0 <= .space }
    return (
      String(head.dropFirst("data:".count).dropLast(";base64".count)),
      hasBlanks ? String(decoding: digits.utf8.filter { $0 > .space }, as: UTF8.self) : digits
    )
  }

  /// The bytes of an inline value. Base64 that is cut short gives as many as it holds.
  var data: Data? {
    guard var digits = (isBinary ? raw : dataURI?.base64).map({ Array($0.utf8).droppingLast { $0 == .equalsSign } })
    else {
      return nil
    }
    if digits.count % 4 == 1 { digits.removeLast() }
    guard !digits.isEmpty else { return nil }
    let padding = repeatElement(UInt8.equalsSign, count: (4 - digits.count % 4) % 4)
    return Data(base64Encoded: Data(digits + padding))
  }

  mutating func setData(_ data: Data, _ version: Contact.Version) {
    _ = takeMediaType()
    setInline(data.base64EncodedString(), mediaType: Self.mediaType(of: data), version)
  }

  /// Moves an inline or a linked value, and its media type, into the form of `version`.
  ///
  /// - Returns: What became of a media type that would not come back as it was.
  mutating func convertMedia(to version: Contact.Version) -> String? {
    guard isBinary || raw.startsIgnoringCase(with: "data:") || Self.media.contains(key) else { return nil }
    let stated = [dataURI?.mediaType.nonBlank, self["MEDIATYPE"].first].compactMap { $0?.asciiLowercased }
    let formats = types.filter { !["home", "work", "pref"].contains($0) }
    moveMedia(to: version)
    if version == .vCard4, dataURI?.mediaType == Self.anyBytes, stated.isEmpty, let format = formats.first {
      return "no media type is known for the \(key) of TYPE=\(format.excerpt), so it became \(Self.anyBytes)"
    }
    guard version != .vCard4, Self.media.contains(key), !stated.isEmpty else { return nil }
    var back = self
    back.moveMedia(to: .vCard4)
    let returned = (back.dataURI?.mediaType ?? back["MEDIATYPE"].first)?.asciiLowercased
    return stated.first { $0 != returned }.map {
      "vCard \(version.rawValue) cannot say that the \(key) is \($0.excerpt), so it reads as \(returned ?? "untyped")"
    }
  }

  private mutating func moveMedia(to version: Contact.Version) {
    let isMedia = Self.media.contains(key) && syntax != .structured
    if let (mediaType, base64) = dataURI, isMedia || valueType == "uri" {
      setInline(base64, mediaType: mediaType.nonBlank ?? takeMediaType(), version)
    } else if isBinary, version == .vCard4 {
      // vCard 4.0 has no encodings, and a note has no need of one.
      if Self(name, raw: "").syntax == .text, let decoded = data.flatMap({ Charset.utf8.decode(Array($0)) }) {
        text = decoded
        return
      }
      setInline(raw, mediaType: takeMediaType() ?? data.flatMap(Self.mediaType), version)
    } else if isMedia, !isBinary, valueType == "uri" || (valueType == nil && raw.prefix(8).contains(":")) {
      let mediaType = takeMediaType()
      valueType = version == .vCard4 ? nil : "uri"
      if version == .vCard4 { self["MEDIATYPE"] = mediaType.map { [$0] } ?? [] } else { addFormat(mediaType) }
    }
  }

  private mutating func setInline(_ base64: String, mediaType: String?, _ version: Contact.Version) {
    guard version == .vCard4 else {
      raw = base64
      valueType = nil
      parameters.removeAll { $0.name == "ENCODING" }
      parameters.insert(Contact.Parameter("ENCODING", ["b"]), at: 0)
      return addFormat(mediaType)
    }
    raw = "data:\(mediaType ?? Self.anyBytes);base64,\(base64)"
    self["ENCODING"] = []
    valueType = Self.media.contains(key) ? nil : "uri"
  }

  private mutating func addFormat(_ mediaType: String?) {
    guard let mediaType = mediaType?.asciiLowercased, mediaType != Self.anyBytes else { return }
    addType(Self.formats.first { $0.value == mediaType }?.key ?? mediaType)
  }

  private mutating func takeMediaType() -> String? {
    if let stated = self["MEDIATYPE"].first {
      self["MEDIATYPE"] = []
      return stated
    }
    for type in types {
      guard let found = type.contains("/") ? type : Self.formats.first(where: { $0.key == type.asciiUppercased })?.value
      else { continue }
      removeTypes { $0 == type }
      return found
    }
    return nil
  }

  private static func mediaType(of data: Data) -> String? {
    let type = TypeTree.system.type(of: data)
    return type.conforms(to: .image) ? type.mimeTypes.first : nil
  }

  /// The digits of a position in any version's form, and whatever else a `geo:` URI says.
  var position: (latitude: String, longitude: String, surplus: [String])? {
    let text = raw.unescaped.trimmed
    // Beside a semicolon, a comma is a decimal mark.
    if let (north, east) = text.parted(at: ";"), north.isDecimal, east.isDecimal { return (north, east, []) }
    let halves = text.split(separator: ";").compactMap { String($0).mendedDecimal }
    if halves.count == 2 && text.count(where: { $0 == ";" }) == 1 { return (halves[0], halves[1], []) }
    let uri = GeoURI(text)
    guard let (latitude, longitude) = uri.position, latitude.isDecimal, longitude.isDecimal, uri.foreignSystem == nil,
      uri.details.count(where: \.isDecimal) <= 1, !text.contains("?")
    else { return nil }
    return (latitude, longitude, uri.details)
  }

  mutating func setPosition(_ latitude: String, _ longitude: String, _ version: Contact.Version) {
    switch version {
    case .vCard4: raw = "geo:\(latitude),\(longitude)"
    case .vCard3: raw = "\(latitude);\(longitude)"
    case .vCard21: raw = "\(latitude),\(longitude)"
    }
    valueType = nil
  }
}
