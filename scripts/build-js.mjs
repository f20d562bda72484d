// Builds the npm package into dist/, and the demo page into site/, from www/ and the wasm in www/generated/.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
// @ts-expect-error Its types describe only its plug-ins.
import { create as analyse, ts } from "@custom-elements-manifest/analyzer";
import { build } from "esbuild";
import { root, run } from "./shell.mjs";

process.chdir(root);

const WIDGET = { widget: "www/widget/index.ts" };
const ENGINE = { index: "www/entries/index.ts", authoring: "www/entries/authoring.ts" };

/** @type {import("esbuild").Plugin} */
const cssAsText = {
  name: "css as text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { outputFiles } = await build({
        entryPoints: [path],
        bundle: true,
        minify: true,
        write: false,
        target: "safari16.4",
      });
      return { contents: outputFiles[0]?.text.trim(), loader: "text" };
    });
  },
};

/**
 * Puts another module of www/entries/wasm/ in the place of the usual one.
 * @param {"embedded" | "workerd"} name
 * @returns {import("esbuild").Plugin}
 */
function wasmFrom(name) {
  return {
    name,
    setup(bundler) {
      bundler.onResolve({ filter: /\/wasm\/beside\.js$/ }, () => ({
        path: join(root, `www/entries/wasm/${name}.ts`),
      }));
      if (name !== "workerd") return;
      bundler.onResolve({ filter: /\.wasm$/ }, ({ path }) => ({
        path: `../${basename(path)}`,
        external: true,
      }));
    },
  };
}

/**
 * @param {Record<string, string>} entryPoints
 * @param {string} outdir
 * @param {import("esbuild").Plugin[]} plugins
 */
function bundle(entryPoints, outdir, ...plugins) {
  return build({
    entryPoints,
    outdir,
    plugins: [cssAsText, ...plugins],
    loader: { ".wasm": "binary" },
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    // Module scripts are always read as UTF-8, and escapes would triple the Chinese text.
    charset: "utf8",
  });
}

async function buildScripts() {
  await bundle({ ...ENGINE, slim: "www/entries/slim.ts" }, "dist");
  // On its own, so that opening the widget takes one chunk and not one for each entry that shares the engine.
  await bundle(WIDGET, "dist");
  await bundle({ ...ENGINE, ...WIDGET }, "dist/embedded", wasmFrom("embedded"));
  await bundle(ENGINE, "dist/workerd", wasmFrom("workerd"));
  for (const file of ["lean.wasm", "full.wasm", "flow.schema.json"])
    cpSync(`www/generated/${file}`, `dist/${file}`);
}

function buildTypes() {
  run(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "www/entries/tsconfig.types.json"]);
  // The bindings name Symbol.dispose, which a user's `lib` may lack.
  for (const file of ["lean.d.ts", "full.d.ts"]) {
    const types = readFileSync(`www/generated/${file}`, "utf8");
    writeFileSync(`dist/types/generated/${file}`, `/// <reference lib="esnext.disposable" />\n${types}`);
  }
}

function buildManifest() {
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
buildTypes();
buildManifest();
await buildSite();
