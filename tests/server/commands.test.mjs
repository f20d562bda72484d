// `askback check`, `askback chat`, and what `askback serve` refuses to start with.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { calls, says, scripted } from "../support/mocks.mjs";
import { askback, BINARY, folderOf, launch, modelEnv, until } from "../support/server.mjs";
import { ASK_CITY, form, helpdesk, LOOKUP } from "./support/flows.mjs";

test("check names each broken file with its place, and takes a BOM and UTF-16", async (t) => {
  const text = `\ufeff${JSON.stringify(form(), null, 2).replaceAll("\n", "\r\n")}`;
  const good = { "bom.json": text, "wide.json": Buffer.from(text, "utf16le") };
  const bad = {
    "zone.json": form({}, { timeZone: "Mars/Base" }),
    "key.json": form({ maxRound: 2 }),
    "cut.json": "{",
  };
  const cwd = folderOf(t, { ...good, ...bad });
  assert.equal((await askback(["check", ...Object.keys(good)], { cwd })).code, 0);
  const { code, stdout, stderr } = await askback(["check", ...Object.keys(bad), "none.json", "bom.json"], {
    cwd,
  });
  assert.deepEqual([code, stdout], [1, "bom.json: ok, runs in the browser\n"]);
  assert.match(
    stderr,
    /^zone.json: timeZone: .*IANA.*\nkey.json: steps\[0\].maxRound: .*\ncut.json: .*\nnone.json: .*\n$/,
  );
});

test("serve refuses a bad set-up, and says what to mend", async (t) => {
  const cwd = folderOf(t, {
    "good/a.json": form(),
    "zone/a.json": form({}, { timeZone: "Mars/Base" }),
    "twice/a.json": form(),
    "twice/b.json": form(),
    "notes.txt": "These are notes, and not a database. ".repeat(9),
  });
  const { url } = await scripted(t, says("Hello."));
  const good = ["--flows", "good"];
  const cases = [
    [["--flows", "none"], {}, /--flows none/],
    [["--flows", "zone"], {}, /a.json: timeZone/],
    [["--flows", "twice"], {}, /b.json: id: "form" is also the id of/],
    [[...good, "--store", "mysql://user:hunter2@db"], {}, /sqlite:FILE or postgres/],
    [[...good, "--store", "sqlite:notes.txt"], {}, /notes.txt.*not a database/],
    [[...good, "--static", "."], {}, /holds the store/],
    [[...good, "--static", "none"], {}, /--static none/],
    [[...good, "--retention", "soon"], {}, /such as 30d/],
    [[...good, "--allow-origin", "example.org"], {}, /https:\/\/example.org/],
    [good, { ASKBACK_LLM_URL: url }, /ASKBACK_LLM_MODEL is not set/],
    [good, { ASKBACK_LLM_MODEL: "small" }, /also set ASKBACK_LLM_URL/],
    [good, { ASKBACK_LLM_URL: "llm.example.org", ASKBACK_LLM_MODEL: "small" }, /http:\/\//],
    [good, { ASKBACK_LLM_URL: url, ASKBACK_LLM_PROVIDER: "other" }, /one of openai-compatible, openai/],
  ];
  for (const [flags, env, mend] of cases) {
    const { code, stderr } = await askback(["serve", "--listen", "127.0.0.1:0", ...flags], { cwd, env });
    assert.ok(code > 0);
    assert.match(stderr, mend);
    assert.doesNotMatch(stderr, /hunter2/);
  }
  assert.match(
    (await askback(["serve", ...good, "--listen", url.slice(7)], { cwd })).stderr,
    /cannot listen on/,
  );
});

test("serve needs no set-up for its store, and skips what is no flow file", async (t) => {
  const cwd = folderOf(t, { "flows/a.json": form(), "flows/README.md": "Notes", "flows/.a.json": "{" });
  const running = launch(BINARY, ["serve", "--flows", "flows", "--listen", "127.0.0.1:0"], { cwd });
  const { status } = await running
    .address()
    .then((url) => fetch(`${url}/v1/flows/form`))
    .finally(running.stop);
  assert.deepEqual([status, existsSync(join(cwd, "askback.db"))], [200, true]);
});

const chat = (t, flow, input, { llm, flags = [] } = {}) =>
  askback(["chat", "flow.json", ...flags], {
    cwd: folderOf(t, { "flow.json": flow }),
    input,
    env: modelEnv(llm),
  });

test("chat takes inputs and replies, survives a bad one, and ends with the output", async (t) => {
  const fields = [{ name: "room", label: "room", enum: { ref: "inputs.rooms" } }];
  const flow = form({ question: "Which room?", fields }, { inputs: { rooms: {} } });
  const flags = ["--input", 'rooms=["Oak","Elm"]'];
  const { code, stdout, stderr } = await chat(t, flow, `${"x".repeat(16_001)}\nElm\r\n`, { flags });
  assert.match(stdout, /^Which room\?\n {2}\[Oak\] \[Elm\]\n/);
  assert.match(stderr, /16,000/);
  assert.deepEqual(
    [code, JSON.parse(stdout.trim().split("\n").at(-1))],
    [0, { room: "Elm", STATUS: 0, USER_RESPONSE: "Elm" }],
  );
  assert.equal((await chat(t, flow, "", { flags })).code, 1);
});

const PIN = { name: "pin", label: "PIN", pattern: "\\d{4}", sensitive: true };
const asking = (fields) => ({ id: "f", steps: [{ id: "q", type: "questioner", question: "Well?", fields }] });

test("chat on a terminal shows no sensitive value", { skip: process.platform !== "linux" }, async (t) => {
  const cwd = folderOf(t, {
    "flow.json": asking([{ name: "guests", label: "guests", type: "integer" }, PIN]),
  });
  // util-linux's script gives the command a terminal.
  const terminal = launch("script", ["-qec", `${BINARY} chat flow.json`, "/dev/null"], {
    cwd,
    env: { PATH: process.env.PATH },
  });
  t.after(() => terminal.stop());
  await until(() => terminal.stdout.endsWith("> "));
  terminal.child.stdin.write("12 guests\n");
  await until(() => terminal.stdout.endsWith("(hidden) > "));
  // The echo is turned off just after the prompt is written.
  await sleep(1000);
  terminal.child.stdin.write("7391\n");
  assert.equal(await terminal.ended, 0);
  assert.match(terminal.stdout, /12 guests.*"pin":"••••"/s);
  assert.doesNotMatch(terminal.stdout, /7391/);
});

test("chat lists the words for a turn's actions, and takes them", async (t) => {
  const { code, stdout } = await chat(
    t,
    asking([{ ...PIN, sensitive: false }]),
    "blorp\nblorp\nblorp\nstop\n",
  );
  assert.equal(code, 0);
  assert.match(stdout, /\bstop\b/);
});

test("chat is a channel on which an agent calls tools and asks", async (t) => {
  const [llm, tool] = [
    await scripted(t, calls(LOOKUP, ASK_CITY), says("\u001b[2JBooked.")),
    await scripted(t, { body: {} }),
  ];
  const { code, stdout, stderr } = await chat(t, helpdesk(tool), "Book\nTromsø\nOslo\n", { llm });
  assert.match(stdout, /Which city\?.*Oslo, Bergen.*Booked\./s);
  assert.deepEqual([code, stdout.includes("\u001b"), tool.requests.length], [0, false, 1]);
  assert.match(stderr, /model calls: 2, tokens: 20/);
});

test("chat asks for the approval of a held answer", async (t) => {
  const options = { llm: await scripted(t, says("Refunded.")), flags: ["--message", "Refund me"] };
  const flow = helpdesk(null, { publish: "approval" });
  assert.match(
    (await chat(t, flow, "maybe\ny\n", options)).stdout,
    /^Held for approval: Refunded\.\nRefunded\./,
  );
  assert.match((await chat(t, flow, "n\n", options)).stderr, /the run failed: .*rejected/);
});
