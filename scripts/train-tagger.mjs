// `npm run train:tagger [-- LANGUAGE...]`: trains the tagger again, and rewrites src/tagger/weights. It needs CMake.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import "./setup/rust.mjs";
import { root, run, target } from "./shell.mjs";

const all = readdirSync(join(root, "src/tagger/weights")).map((name) => name.replace(".txt", ""));
const chosen = process.argv.slice(2);

// The weights are part of the core, so `cargo run` would build it again after each language.
run("cargo", ["build", "--locked", "--release", "--package", "askback-tagger", "--features", "train"]);
for (const code of chosen.length > 0 ? chosen : all) run(join(target, "release", "askback-tagger"), [code]);
