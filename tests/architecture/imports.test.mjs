// The top-level modules of each crate import one way.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { test } from "node:test";

/** No module imports one that comes after it here. Those that are not listed must only form no cycle. */
const ORDER = {
  src: ["language", "template", "flow", "reading", "rules", "questioner", "conversation", "transcript", "web"],
  "server/src": ["store", "runs", "http", "commands"],
};

const code = (path) => readFileSync(path, "utf8").replace(/^\s*\/\/.*$/gm, "");

/** The first name of each path that follows `prefix`: `a` and `c` in `crate::{a::b, c::{d, e}}`. */
function namesAfter(prefix, text) {
  const names = [];
  for (const match of text.matchAll(new RegExp(`(?<![\\w:])${prefix}(\\w+|\\{[^;]*)`, "g"))) {
    let list = match[1].replace(/^\{/, "");
    while (/\{[^{}]*\}/.test(list)) list = list.replace(/\{[^{}]*\}/g, "");
    names.push(...list.split(",").flatMap((path) => path.match(/\w+/) ?? []));
  }
  return names;
}

/** For each top-level module, the others that it imports, each with a file that does so. */
function importsIn(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(".rs"));
  const moduleOf = (path) => path.split(sep)[0].replace(".rs", "");
  const imports = new Map(files.map((path) => [moduleOf(path), new Map()]));
  const exports = [...code(join(folder, "lib.rs")).matchAll(/pub use (?:self::|crate::)?(\w+)::([^;]+);/g)];
  const exporter = (pattern) => exports.find(([, , names]) => pattern.test(names))?.[1];
  const ownerOf = (name) =>
    imports.has(name) ? name : (exporter(new RegExp(`\\b${name}\\b`)) ?? exporter(/\*/));
  for (const path of files.filter((path) => !["lib.rs", "main.rs"].includes(path))) {
    // An inline module, such as `mod tests`, has another `super`.
    const text = code(join(folder, path));
    const outer = text.split(/^mod \w+ \{/m)[0];
    const depth = path.split(sep).length - (path.endsWith("mod.rs") ? 1 : 0);
    for (const name of [...namesAfter("crate::", text), ...namesAfter("super::".repeat(depth), outer)]) {
      const owner = ownerOf(name);
      if (owner && owner !== moduleOf(path)) imports.get(moduleOf(path)).set(owner, path);
    }
  }
  return imports;
}

/** The files along a chain of imports from one module to another, if there is one. */
function chain(imports, from, to, seen = new Set()) {
  for (const [next, path] of imports.get(from)) {
    if (seen.has(next)) continue;
    const rest = next === to ? [to] : chain(imports, next, to, seen.add(next));
    if (rest) return [path, ...rest];
  }
}

for (const [folder, order] of Object.entries(ORDER)) {
  test(`the modules of ${folder} import one way`, () => {
    const imports = importsIn(folder);
    assert.ok(chain(imports, order.at(-1), order[0]), "the imports are found");
    const cycles = [...imports.keys()].map((module) => chain(imports, module, module));
    const backward = order.flatMap((module, at) =>
      order.slice(at + 1).map((later) => chain(imports, module, later)),
    );
    assert.deepEqual(
      [...cycles, ...backward].filter(Boolean).map((files) => files.join(" → ")),
      [],
    );
  });
}
