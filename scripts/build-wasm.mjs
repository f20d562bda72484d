// Builds the four wasm files, their bindings and the TypeScript types, into www/generated/.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { useRust, WASM } from "./setup/rust.mjs";
import { isWanted, quick, root, run, target } from "./shell.mjs";

const generated = join(root, "www/generated");

/** Beside `-Oz`, these make the file compress better, which is what a visitor downloads. */
const OPTIMISATIONS = [
  "-Oz",
  "--one-caller-inline-max-function-size=30",
  "--low-memory-unused",
  "--zero-filled-memory",
  "--strip-producers",
  "--reorder-functions-by-name",
];

/** The cargo features of each build. */
const FEATURES = { lean: "", jinja: "jinja", ask: "ask", full: "full" };

/** A hash of all that the wasm and the types are made from. */
function hashOfSources() {
  const code = ["src", "tools/bindgen/src", "tools/schemas/src"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((path) => join(folder, path)),
  );
  const hash = createHash("sha256");
  for (const path of [...code.sort(), "Cargo.toml", "Cargo.lock", "scripts/build-wasm.mjs"]) {
    if (statSync(join(root, path)).isFile()) hash.update(path).update(readFileSync(join(root, path)));
  }
  return hash.digest("hex");
}

const sources = hashOfSources();

/**
 * Runs `make`, unless it last ran on the same sources in the same way. The builds overwrite one another's
 * output in target/, so cargo cannot tell which are up to date.
 * @param {string} name
 * @param {string} way
 * @param {() => unknown} make
 */
async function ifOutdated(name, way, make) {
  const stamp = join(generated, `${name}.stamp`);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === `${way} ${sources}`) return;
  rmSync(stamp, { force: true });
  await make();
  writeFileSync(stamp, `${way} ${sources}`);
}

/**
 * Compiles a build at once, and then optimises it while the next one compiles.
 * @param {keyof typeof FEATURES} build
 * @param {string} profile
 */
async function compileWasm(build, profile) {
  // Panic messages hold source paths, which should neither weigh on the download nor name the builder's folders.
  const registry = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry/src");
  const flags = { CARGO_ENCODED_RUSTFLAGS: `--remap-path-prefix=${registry}=` };
  // If anything ever outgrew the limits, it would end with an error long before it ended the tab.
  const memory = ["--", "-C", `link-arg=--max-memory=${512 * 1024 * 1024}`];
  const features = ["--no-default-features", "--features", FEATURES[build]];
  const selection = ["--package", "askback", "--lib", "--crate-type", "cdylib", ...features];
  run("cargo", ["rustc", "--locked", ...selection, "--target", WASM, "--profile", profile, ...memory], flags);

  // An unoptimised wasm is large, so it takes an optimised tool.
  const bindgen = ["--package", "askback-bindgen", ...(quick ? ["--release"] : [])];
  const compiled = join(target, WASM, profile, "askback.wasm");
  run("cargo", ["run", "--locked", "--quiet", ...bindgen, "--", compiled, generated, build]);

  const [from, to] = [join(generated, `${build}_bg.wasm`), join(generated, `${build}.wasm`)];
  const wasmOpt = join(root, "node_modules/binaryen/bin/wasm-opt");
  if (quick) copyFileSync(from, to);
  else await promisify(execFile)(process.execPath, [wasmOpt, ...OPTIMISATIONS, from, "-o", to]);
}

/** @param {keyof typeof FEATURES} build */
function buildWasm(build) {
  const profile = quick ? (build === "full" ? "full-quick" : "lean-quick") : "wasm";
  return ifOutdated(build, profile, () => compileWasm(build, profile));
}

/**
 * A quick build compiles the full wasm alone, which can do all that the others can.
 * @param {keyof typeof FEATURES} build
 */
function copyFullAs(build) {
  return ifOutdated(build, "copy", () => {
    for (const ending of [".wasm", ".js", ".d.ts"]) {
      copyFileSync(join(generated, `full${ending}`), join(generated, `${build}${ending}`));
    }
  });
}

/** A module for each language, with the files that only the full build holds, and an index of them. */
function buildLanguages() {
  const folder = join(root, "src/language");
  const codes = readdirSync(folder).filter((name) => existsSync(join(folder, name, "messages.txt")));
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

/** A module for each language's tagger, and an index of them. */
function buildTaggers() {
  const codes = readdirSync(join(root, "src/tagger/weights")).map((name) => name.replace(".txt", ""));
  const quoted = (/** @type {string} */ path) =>
    JSON.stringify(readFileSync(join(root, "src", path), "utf8"));
  for (const code of codes) {
    writeFileSync(
      join(generated, `tagger-${code}.ts`),
      `export const weights: string = ${quoted(`tagger/weights/${code}.txt`)};\n` +
        `export const everydayWords: string = ${quoted(`language/${code}/everyday.txt`)};\n`,
    );
  }
  const entries = codes.map((code) => `  ["${code}", () => import("./tagger-${code}.js")],\n`).join("");
  const type = "Map<string, () => Promise<{ weights: string; everydayWords: string }>>";
  writeFileSync(join(generated, "taggers.ts"), `export const taggers: ${type} = new Map([\n${entries}]);\n`);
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
  // With the server selected, the core gets the server's features, and a quick build compiles it once for both.
  const packages = ["--package", "askback-schemas", ...(quick ? ["--package", "askback-server"] : [])];
  run("cargo", ["build", "--locked", "--quiet", ...packages, "--bin", "askback-schemas"]);
  run(join(target, "debug", "askback-schemas"), [generated]);
  const { compile } = await import("json-schema-to-typescript");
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
const smaller = /** @type {const} */ (["jinja", "ask", "lean"]).map((build) =>
  isWanted(build) ? buildWasm(build) : full.then(() => copyFullAs(build)),
);
buildLanguages();
buildTaggers();
await Promise.all([full, ...smaller, ifOutdated("types", "", buildTypes)]);
