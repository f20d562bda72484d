// Builds the three wasm files, the pieces of two of them, their bindings, and the TypeScript types, into www/generated/.
import { execFile } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { compile } from "json-schema-to-typescript";
import { indexPieces, PIECES, SPLIT_BUILDS } from "./pieces.mjs";
import { useRust, WASM } from "./setup/rust.mjs";
import { quick, root, run, target } from "./shell.mjs";

const generated = join(root, "www/generated");

/** Beside `-Oz`, these make the file compress better, which is what a visitor downloads. */
const OPTIMISATIONS = [
  "-Oz",
  "--one-caller-inline-max-function-size=30",
  "--low-memory-unused",
  "--zero-filled-memory",
  "--strip-producers",
];

/** @param {string} path */
const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** The cargo features of each build. */
const FEATURES = { lean: "", jinja: "jinja", full: "full" };

/** The builds overwrite one another's output in target/, so cargo cannot tell which are up to date. */
function lastChange() {
  const code = ["src", "tools/bindgen/src", "tools/split/src"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((path) => join(folder, path)),
  );
  const settings = ["Cargo.toml", "Cargo.lock", "scripts/build-wasm.mjs"];
  return Math.max(...[...code, ...settings].map((path) => changed(join(root, path))));
}

/**
 * Runs a program in tools/. An unoptimised wasm is large, so it takes an optimised tool.
 * @param {string} name
 * @param {string[]} given
 */
function runTool(name, ...given) {
  const tool = ["--package", `askback-${name}`, ...(quick ? ["--release"] : [])];
  run("cargo", ["run", "--locked", "--quiet", ...tool, "--", ...given]);
}

/**
 * Makes NAME.wasm of NAME_bg.wasm.
 * @param {string} name
 */
async function optimise(name) {
  const [from, to] = [join(generated, `${name}_bg.wasm`), join(generated, `${name}.wasm`)];
  const wasmOpt = join(root, "node_modules/binaryen/bin/wasm-opt");
  if (quick) copyFileSync(from, to);
  else await promisify(execFile)(process.execPath, [wasmOpt, ...OPTIMISATIONS, from, "-o", to]);
}

/**
 * Makes the pieces in which the widget fetches a build.
 * @param {string} build
 */
function split(build) {
  runTool("split", join(generated, `${build}_bg.wasm`), join(generated, build));
  return Promise.all(PIECES.map((piece) => optimise(`${build}-${piece}`)));
}

/**
 * Compiles a build at once, and then optimises it while the next one compiles.
 * @param {keyof typeof FEATURES} build
 */
async function buildWasm(build) {
  const profile = quick ? `${build}-quick` : "wasm";
  const stamp = join(generated, `${build}.profile`);
  const wanted = `${profile} ${lastChange()}`;
  const optimised = join(generated, `${build}.wasm`);
  if (changed(stamp) && changed(optimised) && readFileSync(stamp, "utf8") === wanted) return;

  // Panic messages hold source paths, which should neither weigh on the download nor name the builder's folders.
  const registry = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry/src");
  const flags = { CARGO_ENCODED_RUSTFLAGS: `--remap-path-prefix=${registry}=` };
  // If anything ever outgrew the limits, it would end with an error long before it ended the tab.
  const memory = ["--", "-C", `link-arg=--max-memory=${512 * 1024 * 1024}`];
  const features = ["--no-default-features", "--features", FEATURES[build]];
  const selection = ["--package", "askback", "--lib", "--crate-type", "cdylib", ...features];
  run("cargo", ["rustc", "--locked", ...selection, "--target", WASM, "--profile", profile, ...memory], flags);

  runTool("bindgen", join(target, WASM, profile, "askback.wasm"), generated, build);
  await Promise.all([optimise(build), SPLIT_BUILDS.includes(build) && split(build)]);
  writeFileSync(stamp, wanted);
}

/** For a quick build, the full one stands in for the one with Jinja alone. */
function copyFullAsJinja() {
  for (const ending of ["_bg.wasm", ".wasm", ".js", ".d.ts", ".profile"]) {
    copyFileSync(join(generated, `full${ending}`), join(generated, `jinja${ending}`));
  }
  return split("jinja");
}

/** A module for each language, with the files that only the full build holds, and an index of them. */
function buildLanguages() {
  const folder = join(root, "src/language");
  const codes = readdirSync(folder).filter((name) => !name.includes("."));
  for (const code of codes) {
    const exports = ["messages", "words"].map((name) => {
      const lines = readFileSync(join(folder, code, `${name}.txt`), "utf8").split("\n");
      const text = lines.filter((line) => line && !line.startsWith("#")).join("\n");
      return `export const ${name}: string = ${JSON.stringify(text)};\n`;
    });
    writeFileSync(join(generated, `words-${code}.ts`), exports.join(""));
  }
  const entries = codes.map((code) => `  ["${code}", () => import("./words-${code}.js")],\n`).join("");
  const type = "Map<string, () => Promise<{ messages: string; words: string }>>";
  writeFileSync(
    join(generated, "languages.ts"),
    `export const languages: ${type} = new Map([\n${entries}]);\n`,
  );
}

/** A module for each language's everyday words, and an index of them. */
function buildEverydayWords() {
  const folder = join(root, "src/language");
  const codes = readdirSync(folder).filter((name) => !name.includes("."));
  for (const code of codes) {
    const list = JSON.stringify(readFileSync(join(folder, code, "everyday.txt"), "utf8"));
    writeFileSync(join(generated, `everyday-${code}.ts`), `export const list: string = ${list};\n`);
  }
  const entries = codes.map((code) => `  ["${code}", () => import("./everyday-${code}.js")],\n`).join("");
  const type = "Map<string, () => Promise<{ list: string }>>";
  writeFileSync(
    join(generated, "everyday.ts"),
    `export const everydayWords: ${type} = new Map([\n${entries}]);\n`,
  );
}

/**
 * Mends two habits of the generator: it copies a type whose `$ref` has a description beside it instead of
 * naming it, and it takes a schema that allows any value for an object.
 * @param {string} key
 * @param {any} schema
 */
function guideGenerator(key, schema) {
  const { $ref, description, default: _, ...rest } = schema ?? {};
  if (key === "properties" || !description) return schema;
  if ($ref && !rest.properties) return { description, allOf: [{ $ref }] };
  return $ref || Object.keys(rest).length > 0 ? schema : { description, tsType: "unknown" };
}

async function buildTypes() {
  run("cargo", ["run", "--locked", "--quiet", "--package", "askback-schemas", "--", generated]);
  for (const name of ["flow", "types", "input"]) {
    const schema = JSON.parse(readFileSync(join(generated, `${name}.schema.json`), "utf8"), guideGenerator);
    const options = {
      additionalProperties: false,
      ignoreMinAndMaxItems: true,
      bannerComment: "// Generated from the Rust types.",
    };
    writeFileSync(join(generated, `${name}.ts`), await compile(schema, name, options));
  }
}

useRust();
mkdirSync(generated, { recursive: true });
const full = buildWasm("full");
const builds = [full, quick ? full.then(copyFullAsJinja) : buildWasm("jinja"), buildWasm("lean")];
buildLanguages();
buildEverydayWords();
await Promise.all([...builds, buildTypes()]);
indexPieces();
