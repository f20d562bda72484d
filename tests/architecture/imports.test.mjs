// The top-level modules of each crate import one way, in the order of docs/architecture.md.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { test } from "node:test";

const page = readFileSync("docs/architecture.md", "utf8");

/** The modules in the first column of a folder's table, in order. */
function documentedIn(folder) {
  const rows = page.split(`\n| In \`${folder}/\` |`)[1].split("\n\n")[0].split("\n").slice(2);
  return rows.flatMap((row) => row.split("|")[1].match(/\w+/g));
}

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

for (const folder of ["src", "server/src"]) {
  test(`the modules of ${folder} import one way`, () => {
    const [imports, order] = [importsIn(folder), documentedIn(folder)];
    const modules = [...imports.keys()].filter((module) => !["lib", "main"].includes(module));
    assert.deepEqual(order.toSorted(), modules.toSorted(), "docs/architecture.md lists every module");
    assert.ok(imports.get(order.at(-1)).size > 0, "the imports are found");
    const backward = order.flatMap((module, place) =>
      [...imports.get(module)].filter(([imported]) => order.indexOf(imported) > place),
    );
    assert.deepEqual(
      backward.map(([imported, path]) => `${path} imports ${imported}`),
      [],
    );
  });
}
