// Bundles the npm entries into dist/.
import { copyFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["index", "authoring"].map((name) => `www/entries/${name}.ts`),
  outdir: "dist",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  external: ["node:*"],
});
for (const name of ["lean", "full"]) copyFileSync(`www/generated/${name}.wasm`, `dist/${name}.wasm`);
