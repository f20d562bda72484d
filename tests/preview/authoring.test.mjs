// The importers and transcripts, from the npm package and from the command line.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { elicitationResult, importFlow, replayTranscript } from "../../dist/authoring.js";
import { createConversation } from "../../dist/index.js";
import { root } from "../../scripts/shell.mjs";
import { askback, folderOf } from "../support/server.mjs";

const read = (path) => readFileSync(join(root, "tests", path), "utf8");
const request = JSON.parse(read("import/files/elicitation.json"));

test("importFlow takes text, bytes or parsed JSON, and refuses with a code", async () => {
  const { flow } = await importFlow(request);
  assert.deepEqual((await importFlow(JSON.stringify(request))).flow, flow);
  assert.deepEqual((await importFlow(Buffer.from(`\ufeff${JSON.stringify(request)}`, "utf16le"))).flow, flow);
  await assert.rejects(importFlow("{"), { name: "AskbackError", code: "invalid_flow", message: /cut short/ });
  await assert.rejects(importFlow(undefined), { code: "invalid_input" });
});

test("an elicitation is answered with the offset that holds on the chosen day", async () => {
  const timeZone = "Europe/Paris";
  const chat = await createConversation({
    flow: (await importFlow(request)).flow,
    timeZone,
    now: "2026-03-28T09:00:00+01:00",
  });
  await chat.start();
  for (const reply of ["Staging", "tomorrow at 14:30"]) await chat.reply(reply);
  const { output } = await chat.reply("yes");
  assert.deepEqual(await elicitationResult(request, output, { timeZone }), {
    action: "accept",
    content: { target: "stg", "start.time": "2026-03-29T14:30:00+02:00" },
  });
  const beforeTheChange = await elicitationResult(
    request,
    { ...output, start_time: "2026-03-29 01:30:00" },
    { timeZone },
  );
  assert.equal(beforeTheChange.content["start.time"], "2026-03-29T01:30:00+01:00");
  assert.deepEqual(await elicitationResult(request, null), { action: "cancel" });
});

test("replayTranscript gives the first difference", async () => {
  const [flow, transcript] = [read("transcript/flow.json"), read("transcript/format-1.json")];
  assert.equal(await replayTranscript(flow, transcript), null);
  assert.deepEqual(await replayTranscript(flow, transcript.replace('"code": "C7"', '"code": "D8"')), {
    path: "exchanges[2].turn.output",
    expected: { code: "C7" },
    actual: { code: "D8" },
  });
});

test("askback import prints a flow that askback check accepts, and its notes apart", async (t) => {
  const imported = await askback([
    "import",
    join(root, "tests/import/files/mcp-tools.json"),
    "--part",
    "quote_postage",
  ]);
  assert.deepEqual([imported.code, imported.stderr], [0, 'note: weight_kg: "multipleOf" is not checked.\n']);
  const cwd = folderOf(t, { "flow.json": imported.stdout, "short.json": imported.stdout.slice(0, 30) });
  assert.equal((await askback(["check", "flow.json"], { cwd })).code, 0);
  const refused = await askback(["import", "short.json"], { cwd });
  assert.deepEqual([refused.code, refused.stdout], [1, ""]);
  assert.match(refused.stderr, /short\.json: The file is cut short/);
});

test("askback test goes through every file, and says what it could not find or read", async (t) => {
  const transcript = read("transcript/format-1.json");
  const cwd = folderOf(t, {
    "a/courier.json": read("transcript/flow.json"),
    "a/good.json": Buffer.from(`\uFEFF${transcript}`, "utf16le"),
    "a/short.json": transcript.slice(0, 90),
    "b/orphan.json": transcript,
  });
  const { code, stdout } = await askback(["test", "a/short.json", "b/orphan.json", "a/good.json"], { cwd });
  assert.equal(code, 1);
  assert.match(
    stdout,
    /short\.json: the transcript is cut short.*\n.*orphan\.json: no flow .* "courier".*\nok +a\/good\.json\n1 passed, 2 failed/,
  );
});
