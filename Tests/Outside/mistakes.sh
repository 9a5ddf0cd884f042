#!/usr/bin/env bash
# Compiles mistakes that the type checker would accept, and expects a warning for each.
# Usage: Tests/Outside/mistakes.sh MODULES, which is a build's folder with Ferry.swiftmodule
modules=$(realpath "$1")
source "$(dirname "$0")/../expect.sh"

warning() { # STATEMENT
  printf 'import Ferry\nfunc f(_ registry: inout Registry, _ item: inout ItemProvider, _ loaded: Loaded<String>) { %s }\n' "$1" >f.swift
  swiftc -typecheck -swift-version 6 -I "$modules" -I "$root/Sources/System/CExtendedAttributes" f.swift 2>&1 | sed -n 's/^f.swift.* \(warning\|error\): \(.* is deprecated: \)\?\([^[]*\).*/\3/p' | xargs
}

expect "a converter to its own type" "a converter from a type to itself never runs, since no route meets a type twice" \
  "$(warning 'registry.add(Converter(keeps: .everything) { (text: String) in text.uppercased() })')"
expect "an optional" "no handler takes an optional; unwrap it first" "$(warning 'item = ItemProvider(URL(string: "a:b"))')"
expect "bytes" "bytes need a type; use ItemProvider(data:type:), or resolver.item(data:)" "$(warning 'item = ItemProvider(Data())')"
expect "offered bytes" "bytes need a type; use offer(_:as:)" "$(warning 'item.offer(Data())')"
expect "a result" "this is a result with its report; pass its value" "$(warning 'item = ItemProvider(loaded)')"
expect "what is right" "" "$(warning 'item = ItemProvider(loaded.value); item.offer(["a"]); item.offer(Data(), as: .png)
  registry.add(Converter(keeps: []) { (text: String) in text.count })')"
finish mistakes
