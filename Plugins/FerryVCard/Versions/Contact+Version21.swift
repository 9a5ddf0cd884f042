import FerryKit

// Android's importer gives up on a whole file of vCard 2.1 for one parameter that the version does not define.
extension Contact {
  private static let hiddenPrefix: String = "X-VCARD-PARAM-"

  /// The card with each parameter that vCard 2.1 does not have under an `X-` name.
  func withParametersOf21(_ context: HandlerContext) -> Contact {
    var card = self
    for index in properties.indices {
      let property = properties[index]
      card.properties[index].nested = property.nested.map { $0.withParametersOf21(context) }
      guard let first = property.parameters.first(where: { !$0.isOf21 }) else { continue }
      let spelling = "\(first.name)=\(first.values.joined(separator: ",").excerpt)"
      context.report(
        .approximated, .contactVersion, "vCard 2.1 has no \(spelling), so it became \(Self.hiddenPrefix)\(first.name)")
      card.properties[index].parameters = property.parameters.map {
        $0.isOf21 ? $0 : Parameter(Self.hiddenPrefix + $0.name, $0.values)
      }
    }
    return card
  }

  /// Gives back their own names to the parameters that vCard 2.1 had no place for.
  mutating func restoreHiddenParameters() {
    for index in properties.indices {
      properties[index].parameters = properties[index].parameters.map { parameter in
        guard parameter.name.hasPrefix(Self.hiddenPrefix), parameter.name != Self.hiddenPrefix else { return parameter }
        return Parameter(String(parameter.name.dropFirst(Self.hiddenPrefix.count)), parameter.values)
      }
    }
  }
}

extension Contact.Parameter {
  fileprivate var isOf21: Bool {
    switch name {
    case "TYPE", "VALUE", "CHARSET": return true
    case "ENCODING": return values == ["b"]
    case "LANGUAGE":
      let parts = values.joined(separator: ",").utf8.split(separator: .hyphen)
      return parts.count == 2 && parts.joined().allSatisfy(\.isASCIILetter)
    default: return name.hasPrefix("X-")
    }
  }
}
