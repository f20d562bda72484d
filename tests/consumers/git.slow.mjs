// Each test builds the Rust code of the last commit. Set CARGO_TARGET_DIR to an absolute path to reuse
// compiled dependencies, and pick one with `node --test --test-name-pattern="cargo install"`.
import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { CONVERSED, project, run } from "./consumer.mjs";

const repository = pathToFileURL(resolve(".")).href;
const commit = (await run(".", "git", "rev-parse", "HEAD")).trim();

test("npm install from git builds the package", async () => {
  const folder = project("node");
  await run(folder, "npm", "install", `git+${repository}#${commit}`);
  assert.deepEqual(JSON.parse(await run(folder, "node", "default.js")), CONVERSED);
});

test("cargo install from git builds the server", async () => {
  const folder = project("node");
  await run(
    folder,
    "cargo",
    "install",
    "--git",
    repository,
    "--rev",
    commit,
    "--root",
    folder,
    "askback-server",
  );
  const askback = join(folder, "bin/askback");
  assert.match(await run(".", askback, "check", "examples/flows/meeting-room.json"), /meeting-room/);
});
