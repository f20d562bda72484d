// `askback import`, at the limits of size.
import assert from "node:assert/strict";
import { test } from "node:test";
import { askback, folderOf } from "../support/server.mjs";

test("a file past 32 MiB is refused, and not cut to what would parse", async (t) => {
  const yaml = `properties:\n  first: {}\n${" ".repeat(32 * 1024 * 1024)}\n  last: {}\n`;
  const cwd = folderOf(t, { "large.yaml": yaml });
  const { code, stdout, stderr } = await askback(["import", "large.yaml"], { cwd });
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /large.yaml: it is too large.*32 MiB/);
});

test("a flow that would be too large if indented is printed on one line, and loads", async (t) => {
  const codes = { enum: Array.from({ length: 5000 }, (_, index) => `code${index}`) };
  const properties = Object.fromEntries([..."abcdefghij"].map((name) => [name, codes]));
  const imported = await askback(["import", "codes.json"], {
    cwd: folderOf(t, { "codes.json": { properties } }),
  });
  assert.equal(JSON.parse(imported.stdout).steps[0].fields.length, 10);
  const checked = await askback(["check", "flow.json"], {
    cwd: folderOf(t, { "flow.json": imported.stdout }),
  });
  assert.equal(checked.code, 0, checked.stderr);
});
