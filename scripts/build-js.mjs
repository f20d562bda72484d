// Builds the npm package into dist/, and the demo page into site/, from www/ and the wasm in www/generated/.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { build as esbuild } from "esbuild";
import { build } from "rolldown";
import { isWanted, quick, root, run } from "./shell.mjs";

process.chdir(root);

const WIDGET = { widget: "www/widget/index.ts" };
const ENGINE = { index: "www/entries/index.ts", authoring: "www/entries/authoring.ts" };
const ASK = { ask: "www/entries/ask.ts" };
const BUILDS = ["lean", "jinja", "ask", "full"];
/** The length of a hash in hexadecimal digits, by which a server knows what may be cached for good. */
const HASH_DIGITS = 16;

/** @param {string} name */
function wasmHash(name) {
  const hash = createHash("sha256").update(readFileSync(`www/generated/${name}.wasm`));
  return hash.digest("hex").slice(0, HASH_DIGITS);
}

const WASM_HASHES = Object.fromEntries(BUILDS.map((name) => [name, wasmHash(name)]));

/** @type {import("rolldown").Plugin} */
const cssAsText = {
  name: "css as text",
  async load(path) {
    if (!path.endsWith(".css")) return null;
    const { outputFiles } = await esbuild({
      entryPoints: [path],
      bundle: true,
      minify: true,
      write: false,
      target: "safari16.4",
    });
    return { code: outputFiles[0]?.text.trim() ?? "", moduleType: "text" };
  },
};

/**
 * Puts another module of www/entries/wasm/ in the place of the usual one.
 * @param {"embedded" | "workerd"} name
 * @returns {import("rolldown").Plugin}
 */
function wasmFrom(name) {
  return {
    name,
    resolveId(path) {
      const folder = /\/(wasm(\/ask)?)\/beside\.js$/.exec(path)?.[1];
      if (folder) return join(root, `www/entries/${folder}/${name}.ts`);
      return name === "workerd" && path.endsWith(".wasm")
        ? { id: `../${basename(path)}`, external: "absolute" }
        : null;
    },
  };
}

/**
 * Leaves some imports out of a bundle, and names what each imports instead.
 * @param {Record<string, string>} imports By the path as it is written.
 * @returns {import("rolldown").Plugin}
 */
function leavingOut(imports) {
  return {
    name: "leaving out",
    resolveId: (path) => (imports[path] ? { id: imports[path], external: "absolute" } : null),
  };
}

/** `widget.ask()` loads that entry's own file, so that no chunk of the widget has to be shared with it. */
const askBeside = leavingOut({ "../entries/ask.js": "./ask.js" });

/**
 * Rolldown leaves the code that a lazy chunk shares in the chunk that loads it. esbuild would give it files
 * of its own, which cost round trips and compress badly.
 * @param {Record<string, string>} input
 * @param {string} dir
 * @param {import("rolldown").Plugin[]} plugins
 */
function bundle(input, dir, ...plugins) {
  return build({
    input,
    plugins: [cssAsText, ...plugins],
    moduleTypes: { ".wasm": "binary" },
    makeAbsoluteExternalsRelative: false,
    transform: { target: "es2022", define: { WASM_HASHES: JSON.stringify(WASM_HASHES) } },
    output: { dir, minify: true, chunkFileNames: `[name]-[hash:${HASH_DIGITS}].js`, hashCharacters: "hex" },
  });
}

/**
 * Copies one file of the widget's words from each language's folder, and writes an index of all but English.
 * @param {"widget" | "launcher"} name
 */
function gatherWords(name) {
  const path = (/** @type {string} */ code) => `src/language/${code}/${name}.ts`;
  const codes = readdirSync("src/language").filter((code) => existsSync(path(code)));
  for (const code of codes) {
    const source = readFileSync(path(code), "utf8").replace(`../en/${name}.js`, `./${name}-en.js`);
    writeFileSync(`www/generated/${name}-${code}.ts`, source);
  }
  const entries = codes
    .filter((code) => code !== "en")
    .map((code) => `  "${code}": () => import("./${name}-${code}.js"),\n`);
  writeFileSync(`www/generated/${name}-words.ts`, `export const others = {\n${entries.join("")}};\n`);
}

async function buildScripts() {
  gatherWords("widget");
  gatherWords("launcher");
  await bundle({ ...ENGINE, slim: "www/entries/slim.ts" }, "dist");
  // On its own, so that opening the widget takes one chunk and not one for each entry that shares the engine.
  await bundle(WIDGET, "dist", askBeside);
  await bundle(ASK, "dist");
  // By the package's own names, so that each bundler gets the wasm in the form that it can use.
  const shared = leavingOut({ react: "react", "./ask.js": "askback/ask", "./index.js": "askback" });
  await bundle({ react: "www/entries/react.ts" }, "dist", shared);
  cpSync("www/generated/flow.schema.json", "dist/flow.schema.json");
  for (const [name, hash] of Object.entries(WASM_HASHES)) {
    cpSync(`www/generated/${name}.wasm`, `dist/${name}.wasm`);
    writeFileSync(`dist/${name}.wasm.hash`, hash);
  }
}

/** What only the npm package needs: the bundles for other runtimes, the types and the element's manifest. */
async function buildPackage() {
  await bundle({ ...ENGINE, ...WIDGET }, "dist/embedded", wasmFrom("embedded"), askBeside);
  await bundle(ASK, "dist/embedded", wasmFrom("embedded"));
  await bundle(ASK, "dist/workerd", wasmFrom("workerd"));
  await bundle(ENGINE, "dist/workerd", wasmFrom("workerd"));
  buildTypes();
  await buildManifest();
}

/** Lets Node import "askback" from a quick build, with the wasm read from its files. */
function forwardEmbedded() {
  mkdirSync("dist/embedded");
  for (const name of Object.keys({ ...ENGINE, ...WIDGET, ...ASK })) {
    writeFileSync(`dist/embedded/${name}.js`, `export * from "../${name}.js";\n`);
  }
}

/** Puts a Brotli copy beside each file that a page loads. */
function compress() {
  const params = { [constants.BROTLI_PARAM_QUALITY]: quick ? 1 : constants.BROTLI_MAX_QUALITY };
  for (const file of readdirSync("dist").filter((name) => /\.(js|wasm)$/.test(name))) {
    writeFileSync(`dist/${file}.br`, brotliCompressSync(readFileSync(`dist/${file}`), { params }));
  }
}

function buildTypes() {
  run(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "www/entries/tsconfig.types.json"]);
  // The bindings name Symbol.dispose, which a user's `lib` may lack.
  for (const file of BUILDS.map((name) => `${name}.d.ts`)) {
    const types = readFileSync(`www/generated/${file}`, "utf8");
    writeFileSync(`dist/types/generated/${file}`, `/// <reference lib="esnext.disposable" />\n${types}`);
  }
}

async function buildManifest() {
  // @ts-expect-error Its types describe only its plug-ins.
  const { create: analyse, ts } = await import("@custom-elements-manifest/analyzer");
  const source = readFileSync("www/widget/element.ts", "utf8");
  // Named after the file that users import.
  const manifest = analyse({
    modules: [ts.createSourceFile("dist/widget.js", source, ts.ScriptTarget.Latest, true, ts.ScriptKind.TS)],
  });
  const [element] = manifest.modules[0].declarations;
  element.members = element.members.filter(
    (/** @type {{ name: string }} */ { name }) => !name.startsWith("#"),
  );
  element.superclass = { name: "HTMLElement" };
  writeFileSync("dist/custom-elements.json", JSON.stringify(manifest, null, 2));
}

async function buildSite() {
  await bundle({ demo: "www/demo/demo.ts" }, "site");
  for (const file of ["index.html", "demo.css", "icon.svg"]) cpSync(`www/demo/${file}`, `site/${file}`);
  const forPages = (/** @type {string} */ path) => !["embedded", "workerd", "types"].includes(basename(path));
  cpSync("dist", "site/askback", { recursive: true, filter: forPages });
}

for (const folder of ["dist", "site/askback"]) rmSync(folder, { recursive: true, force: true });
await buildScripts();
compress();
if (isWanted("package")) await buildPackage();
else forwardEmbedded();
await buildSite();
