// `npm run fuzz [-- TARGET…]`: runs each target for FUZZ_SECONDS (default 300), from seeds in the tests.
// It needs cargo-fuzz and a nightly toolchain.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root, run } from "../scripts/shell.mjs";

/** @param {string} folder */
const texts = (folder) =>
  readdirSync(join(root, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));

/** @param {string} folder */
const lines = (folder) => texts(folder).flatMap((text) => text.split("\n"));

/** A dialogue's header, as a whole flow. @param {string} dialogue */
function flowOf(dialogue) {
  const { locale, ...header } = JSON.parse(dialogue.replace(/^#.*|\n---\n[\s\S]*/gm, ""));
  const steps = [{ id: "q", type: "questioner", ...header }];
  return JSON.stringify({ id: "seed", locale, ...(header.steps ? header : { steps }) });
}

/** @type {Record<string, () => string[]>} */
const SEEDS = {
  flow: () => [...texts("examples/flows"), ...texts("tests/dialogues").map(flowOf)],
  reply: () => lines("tests/reading").flatMap((line) => line.split(" => ")[0]?.split(" | ") ?? []),
  model_output: () =>
    lines("tests/dialogues").flatMap((line) => line.match(/^(?:extract|reflect|ask|model) (.*)/)?.[1] ?? []),
  snapshot: () => [],
  import: () => [...texts("tests/import/files"), ...texts("tests/transcript")],
};

const targets = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SEEDS);
for (const target of targets) {
  const corpus = join(root, "fuzz/corpus", basename(target));
  mkdirSync(corpus, { recursive: true });
  for (const [index, seed] of (SEEDS[target]?.() ?? []).entries())
    writeFileSync(join(corpus, `seed-${index}`), seed);
  const limits = [`-max_total_time=${process.env.FUZZ_SECONDS ?? 300}`, "-timeout=20", "-max_len=8192"];
  // The core has no unsafe code, so a sanitiser would only slow it down. Overflow checks stay on.
  run("cargo", [
    "+nightly",
    "fuzz",
    "run",
    "--sanitizer",
    "none",
    "--debug-assertions",
    "-O",
    target,
    "--",
    ...limits,
  ]);
}
