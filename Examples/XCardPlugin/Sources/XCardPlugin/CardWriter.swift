import FerryKit
import FerryVCard
import FerryXMLKit

/// Makes a `vcard` element of each contact.
struct CardWriter {
  let context: HandlerContext

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) throws -> RecordSink<Contact> {
    let writer = CardWriter(context: context)
    var xml = XMLWriter(namespace: Schema.namespace)
    try xml.startDocument(root: "vcards")
    return RecordSink { contact in
      for card in try contact.converted(to: .vCard4, context) { try xml.write([.element(writer.element(for: card))]) }
      try xml.flush(to: sink, context)
    } finish: {
      xml.endDocument(root: "vcards")
      try xml.flush(to: sink, context)
    }
  }

  private func element(for card: Contact) throws -> Markup.Element {
    var children: [Markup.Element] = []
    var openGroup: String?
    for property in card.properties {
      guard let element = try element(for: property) else { continue }
      if let group = property.group {
        if group != openGroup {
          children.append(Markup.Element("group", attributes: [Markup.Attribute("name", group)]))
        }
        children[children.count - 1].children.append(.element(element))
      } else {
        children.append(element)
      }
      openGroup = property.group
    }
    return Markup.Element("vcard", containing: children)
  }

  private func element(for property: Contact.Property) throws -> Markup.Element? {
    let name = property.name.asciiLowercased
    guard Self.isElementName(name), name != "group" else {
      context.report(.dropped, .contactOther, "xCard cannot have a property called '\(name.excerpt)'")
      return nil
    }
    if name == "xml", property.parameters.isEmpty, let foreign = try foreignElement(in: property.text) {
      return foreign
    }
    let parameters = parameters(of: property)
    let head = parameters.isEmpty ? [] : [Markup.Element("parameters", containing: parameters)]
    return Markup.Element(Markup.Name(name), containing: head + values(of: property, named: name))
  }

  private func parameters(of property: Contact.Property) -> [Markup.Element] {
    let names = property.parameters.map(\.name.asciiLowercased)
    let ordered = (Schema.parameters.map(\.key).filter(names.contains) + names).withoutRepeats
    return ordered.filter { $0 != "value" }.compactMap { name in
      guard Self.isElementName(name) else {
        context.report(.dropped, .contactOther, "xCard cannot have a parameter called '\(name.excerpt)'")
        return nil
      }
      let type = Schema.parameters.first { $0.key == name }?.value ?? "unknown"
      return Markup.Element(Markup.Name(name), containing: Self.elements(type, property[name]))
    }
  }

  private func values(of property: Contact.Property, named name: String) -> [Markup.Element] {
    if let parts = Schema.components[name] { return components(of: property, as: parts, named: name) }
    let type = property["VALUE"].first?.asciiLowercased ?? Schema.defaultType(of: name)
    switch type {
    case "text" where name == "org":
      return Self.elements(type, property.components.map { $0.joined(separator: ",") })
    case "text" where name == "nickname" || name == "categories":
      // In a list, a semicolon parts nothing.
      var list = property
      list.escapedValue = property.components.map { items in
        items.map { Contact.Property(name, text: $0).escapedValue }.joined(separator: ",")
      }.joined(separator: "\\;")
      return Self.elements(type, list.components[0])
    case Schema.anyDate:
      let text = property.text
      if text.hasPrefix("T") { return Self.elements("time", [String(text.dropFirst())]) }
      return Self.elements(text.contains("T") ? "date-time" : "date", [text])
    case "unknown":
      return Self.elements(type, [property.escapedValue])
    case _ where Schema.valueTypes.contains(type):
      return Self.elements(type, [property.text])
    default:
      context.report(.dropped, .contactOther, "xCard has no values of the type '\(type.excerpt)', so it is unknown")
      return Self.elements("unknown", [property.escapedValue])
    }
  }

  private func components(of property: Contact.Property, as parts: [String], named name: String) -> [Markup.Element] {
    var components = property.components
    if components.dropFirst(parts.count).contains(where: { $0 != [""] }) {
      context.report(.dropped, .contactOther, "xCard has room for \(parts.count) components in <\(name)>")
    }
    guard name == "n" || name == "adr" else {
      return zip(parts, components).flatMap { Self.elements($0, [$1.joined(separator: ",")]) }
    }
    components += repeatElement([""], count: max(0, parts.count - components.count))
    return zip(parts, components).flatMap(Self.elements)
  }

  /// What an `XML` property holds, if that is one element of another namespace.
  private func foreignElement(in text: String) throws -> Markup.Element? {
    let document = "<vcards xmlns='\(Schema.namespace)'>\(text)</vcards>"
    do {
      var xml = try XMLReader(ByteSource(Data(document.utf8)), as: Schema.format, context)
      guard try xml.nextElement(passing: { _ in }) else { return nil }
      let children = try xml.readElement().children
      guard children.count == 1, let element = children[0].element, element.name.namespace != nil else { return nil }
      return element
    } catch let error as TransferError where error.code == .malformed {
      return nil
    }
  }

  private static func elements(_ name: String, _ texts: [String]) -> [Markup.Element] {
    texts.map { Markup.Element(Markup.Name(name), text: $0) }
  }

  private static func isElementName(_ name: String) -> Bool {
    name.utf8.first?.isASCIILetter == true
      && name.utf8.allSatisfy { $0.isASCIILetter || $0.isASCIIDigit || $0 == .hyphen || $0 == .underscore }
  }
}

extension Markup.Element {
  fileprivate init(_ name: Markup.Name, containing elements: [Markup.Element]) {
    self.init(name, children: elements.map(Markup.Node.element))
  }
}
