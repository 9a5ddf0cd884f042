import FerryKit
import FerryVCard
import FerryXMLKit

/// Makes a contact of each `vcard` element. Only one card is in memory at a time.
struct CardReader {
  let context: HandlerContext

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Contact) throws -> Void) throws {
    let reader = CardReader(context: context)
    var xml = try XMLReader(source, as: Schema.format, context)
    while try xml.nextElement(passing: reader.drop) {
      while try xml.nextElement(passing: reader.drop) {
        context.location.line = xml.line
        let element = try xml.readElement()
        if element.name == "vcard" {
          try emit(Contact(version: .vCard4, properties: reader.properties(in: element, group: nil)))
        } else {
          reader.drop(.element(element))
        }
      }
    }
  }

  private func properties(in parent: Markup.Element, group: String?) throws -> [Contact.Property] {
    var properties: [Contact.Property] = []
    for element in children(of: parent, keepingAttribute: group == nil ? nil : "name") {
      if element.name.namespace != nil {
        properties.append(Contact.Property("XML", group: group, text: try Self.text(of: element)))
      } else if element.name == "group", group == nil, let name = element[attribute: "name"]?.nonBlank {
        properties += try self.properties(in: element, group: name)
      } else if ["begin", "end", "version", "group"].contains(element.name.local.asciiLowercased) {
        drop(.element(element))
      } else {
        properties.append(property(element, group: group))
      }
    }
    return properties
  }

  private func property(_ element: Markup.Element, group: String?) -> Contact.Property {
    let name = element.name.local.asciiLowercased
    var property = Contact.Property(name, group: group, text: "")
    var values: [Markup.Element] = []
    for child in children(of: element) {
      if child.name == "parameters" {
        property.parameters += children(of: child).map(parameter)
      } else if child.name.namespace == nil, Self.fits(child.name.local, in: name, after: values.first) {
        values.append(child)
      } else {
        drop(.element(child))
      }
    }
    if let parts = Schema.components[name] {
      property.components = parts.map { part in values.filter { $0.name.local == part }.map(\.text) }
      // The identity is optional, and so is its semicolon.
      if name == "gender", property.components.last == [""] { property.components.removeLast() }
    } else if let type = values.first?.name.local {
      set(&property, named: name, to: values.map(\.text), of: type)
    }
    return property
  }

  /// Whether a property can have such a value. All of its values have one type.
  private static func fits(_ child: String, in property: String, after first: Markup.Element?) -> Bool {
    if let parts = Schema.components[property] { return parts.contains(child) }
    return Schema.valueTypes.contains(child) && (first?.name.local ?? child) == child
  }

  private func set(_ property: inout Contact.Property, named name: String, to texts: [String], of type: String) {
    let usual = Schema.defaultType(of: name)
    let isUsualDate = usual == Schema.anyDate && ["date", "time", "date-time"].contains(type)
    if type != usual && type != "unknown" && !isUsualDate { property["VALUE"] = [type] }
    if type == "text" {
      property.components = name == "org" ? texts.map { [$0] } : [texts]
    } else {
      // Only text has escapes. Where a date could stand, a T marks a time.
      let mark = isUsualDate && type == "time" ? "T" : ""
      property.escapedValue = texts.map { mark + (type == "unknown" ? $0 : $0.trimmed) }.joined(separator: ",")
    }
  }

  private func parameter(_ element: Markup.Element) -> Contact.Parameter {
    Contact.Parameter(element.name.local, children(of: element).map(\.text))
  }

  /// The child elements. xCard gives no meaning to anything else in an element, so that is reported.
  private func children(of element: Markup.Element, keepingAttribute kept: Markup.Name? = nil) -> [Markup.Element] {
    for attribute in element.attributes where !attribute.name.isDeclaration && attribute.name != kept {
      context.report(.dropped, .contactOther, "the attribute '\(attribute.name.local)' of <\(element.name.local)>")
    }
    for node in element.children where node.element == nil { drop(node) }
    return element.elements
  }

  private func drop(_ node: Markup.Node) {
    switch node {
    case .element(let element): context.report(.dropped, .contactOther, "<\(element.name.local)> has no place there")
    case .text(let text), .comment(let text), .instruction(let text):
      if text.nonBlank != nil { context.report(.dropped, .contactOther, "'\(text.trimmed.excerpt)' is in no value") }
    }
  }

  private static func text(of element: Markup.Element) throws -> String {
    var xml = XMLWriter(namespace: Schema.namespace)
    try xml.write([.element(element)])
    return String(decoding: xml.take(), as: UTF8.self).trimmed
  }
}
