extension Graph {
  /// A path of transcoders alone, with a reader and a writer put in at the first place where they keep everything.
  ///
  /// So an outside program gets a mended file, and the records are counted. Any other path stays as it is.
  func rewriting(_ path: Path, from source: Node) -> Path {
    guard source.contentType != nil, !path.edges.contains(where: { edges[$0].handler.isReader }) else { return path }
    let held = [source] + path.edges.map { edges[$0].handler.output }
    let wanted = path.edges.map { edges[$0].handler.input } + held.suffix(1)
    for index in held.indices {
      let search = Search(from: held[index], lastEdges: edges(entering: wanted[index]), in: self)
      guard let rewrite = paths(search).first, rewrite.rank.keepsEverything, rewrite.edges.count == 2,
        edges[rewrite.edges[0]].handler.isReader,
        let whole = Path(in: self).appending(path.edges[..<index] + rewrite.edges + path.edges[index...], in: self)
      else { continue }
      return whole
    }
    return path
  }
}
