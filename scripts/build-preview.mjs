// Builds the preview page into site/preview/, from www/preview/ and the package in dist/.
// The folder has its own copy of the package and only relative addresses, so it runs from any static host.
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { root } from "./shell.mjs";

process.chdir(root);

const PAGE = "site/preview";

/**
 * The page loads the built package, so that what a designer tries is the very widget that visitors get.
 * @type {import("esbuild").Plugin}
 */
const builtPackage = {
  name: "built package",
  setup(bundler) {
    bundler.onResolve({ filter: /\/(entries\/\w+|widget\/index)\.js$/ }, ({ path }) => ({
      path: `./askback/${path.includes("widget/") ? "widget" : basename(path, ".js")}.js`,
      external: true,
    }));
  },
};

const examples = readdirSync("examples/flows")
  .filter((file) => file.endsWith(".json"))
  .map((file) => readFileSync(`examples/flows/${file}`, "utf8"));

rmSync(PAGE, { recursive: true, force: true });
await build({
  entryPoints: ["www/preview/main.tsx"],
  outdir: PAGE,
  plugins: [builtPackage],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  charset: "utf8",
  define: { EXAMPLE_FLOWS: JSON.stringify(examples) },
});
const isLoaded = (/** @type {string} */ path) =>
  !/^(embedded|workerd|types|(lean|jinja).*\.wasm.*)$/.test(basename(path));
cpSync("dist", `${PAGE}/askback`, { recursive: true, filter: isLoaded });
for (const file of ["index.html", "server.json"]) cpSync(`www/preview/${file}`, `${PAGE}/${file}`);
