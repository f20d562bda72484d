// `npm test`: installs what is missing, builds, and runs every linter and every test that needs no model.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import "./build.mjs";
import { chromiumPath, firefoxPath } from "./setup/browser.mjs";
import { WASM } from "./setup/rust.mjs";
import { root, run } from "./shell.mjs";

run("cargo", ["fmt", "--all", "--check"]);
for (const selection of [
  ["--workspace", "--all-targets"],
  // Each wasm build on its own, since a workspace build unifies features.
  ["--package", "askback", "--target", WASM],
  ["--package", "askback", "--target", WASM, "--no-default-features", "--features", "jinja"],
  ["--package", "askback", "--target", WASM, "--no-default-features", "--features", "ask"],
  ["--package", "askback", "--target", WASM, "--no-default-features"],
]) {
  run("cargo", ["clippy", "--locked", "--quiet", ...selection, "--", "-D", "warnings"]);
}
run("npx", ["--no", "--", "biome", "ci", "--error-on-warnings"]);
run("npx", ["--no", "--", "tsc"]);

run("cargo", ["test", "--locked", "--quiet", "--workspace"]);
run("cargo", ["test", "--locked", "--quiet", "--package", "askback", "--no-default-features"]);

chromiumPath();
firefoxPath();
const tests = readdirSync(join(root, "tests"), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".test.mjs") && !path.startsWith("llm") && !path.includes("node_modules"))
  .map((path) => join("tests", path));
run(process.execPath, ["--test", "--test-reporter=spec", "--test-concurrency=2", ...tests.sort()]);
