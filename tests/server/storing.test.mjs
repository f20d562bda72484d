// What the store takes and how much of it, on SQLite and on PostgreSQL.
import assert from "node:assert/strict";
import { test } from "node:test";
import { mock, says, scripted } from "../support/mocks.mjs";
import { assertRefused, serve, until } from "../support/server.mjs";
import { form, helpdesk, SAM } from "./support/flows.mjs";
import { startPostgres } from "./support/postgres.mjs";
import { storedText } from "./support/stored.mjs";

const postgres = await startPostgres();

/** Asks for a word, `times` over, with no model. */
const words = (times) => ({
  id: "words",
  public: true,
  steps: [
    {
      id: "each",
      type: "repeat",
      times,
      steps: [
        {
          id: "q",
          type: "questioner",
          inputs: { index: { ref: "each.index" } },
          question: "Word {{ index }}?",
          fields: [{ name: "word", label: "word" }],
        },
      ],
    },
  ],
});

async function runCount(server) {
  const states = ["RUNNING", "WAITING_HUMAN", "FAILED"];
  const lists = await Promise.all(
    states.map((state) => server.call(`${server.base}/sessions?state=${state}`)),
  );
  return lists.flatMap(({ json }) => json.sessions).length;
}

/** Plays 205 turns as the widget would, and gives the run's token with the transcript that it put together. */
async function assertSteadyCost(t, server) {
  const written = async () =>
    Number((await server.call("/metrics")).text.match(/stored_bytes_total (\d+)/)[1]);
  let [last, turns] = [(await server.chat({ cursor: "" })).json, 0];
  const transcript = last.transcript;
  async function play(upTo) {
    const [before, costs] = [await written(), { sent: 0 }];
    for (; turns < upTo; turns++) {
      const request = {
        token: last.token,
        cursor: last.cursor,
        message: `Reply ${turns}. ${"word ".repeat(30)}`,
      };
      const { json, text } = await server.chat(request, { key: `turn ${turns}` });
      transcript.splice(json.transcriptFrom, Infinity, ...json.transcript);
      costs.sent += text.length;
      last = json;
    }
    return { ...costs, written: (await written()) - before };
  }
  const [, early, , late] = [await play(15), await play(25), await play(195), await play(205)];
  t.diagnostic(`ten turns at 20: ${JSON.stringify(early)}; at 200: ${JSON.stringify(late)}`);
  assert.ok(late.sent <= 2 * early.sent && late.written <= 2 * early.written);
  return { token: last.token, transcript };
}

for (const [name, newStore] of Object.entries({ SQLite: () => undefined, PostgreSQL: postgres.store })) {
  test(`${name}: values that no field could take are not stored`, async (t) => {
    const server = await serve(t, [form({}, { public: true })], { store: newStore() });
    const junk = "JUNK".repeat(100);
    const values = { zzz: junk, age: junk, q: { zzz: junk }, name: "KNOWN-NAME" };
    assert.equal((await server.chat({ values })).json.turn.values.name, "KNOWN-NAME");
    await server.say(undefined, { values });
    assert.equal((await server.call(`${server.base}/sessions`, { values })).status, 200);
    const stored = storedText(server.store);
    assert.deepEqual([stored.includes("KNOWN-NAME"), stored.includes("JUNK")], [true, false]);
  });

  test(`${name}: a refused opening leaves no run, but one that the backend created stays`, async (t) => {
    const flags = ["--tokens-per-day", "0"];
    const server = await serve(t, [helpdesk()], { llm: await scripted(t, SAM), flags, store: newStore() });
    const long = "x".repeat(16_001);
    assertRefused(await server.chat({ message: long }), 400, "too_long");
    assertRefused(await server.execute(long), 400, "too_long");
    assertRefused(await server.chat({ message: "Hello" }), 503, "budget_exhausted", true);
    assertRefused(await server.execute("Hello"), 503, "budget_exhausted", true);
    assertRefused(await server.chat({ inputs: { unknown: 1 } }), 400, "invalid_input");
    assert.equal(await runCount(server), 0);

    const { token, session_id } = (await server.call(`${server.base}/sessions`, {})).json;
    assertRefused(await server.chat({ token, message: long }), 400, "too_long");
    assertRefused(await server.execute("Hello", { session_id }), 409, "wrong_channel");
    assert.equal((await server.chat({ token })).status, 200);
  });

  test(`${name}: a turn at 200 writes and sends at most twice what a turn at 20 does`, async (t) => {
    const flow = words(3);
    flow.steps = [{ id: "outer", type: "repeat", times: 100, steps: flow.steps }];
    const server = await serve(t, [flow], { flags: ["--turns-per-minute", "999"], store: newStore() });
    const { token, transcript } = await assertSteadyCost(t, server);
    await server.crash();
    assert.equal(transcript.length, 411);
    assert.deepEqual((await server.chat({ token })).json.transcript, transcript);
    const stale = (await server.chat({ token, cursor: "3-0123456789abcdef" })).json;
    assert.deepEqual([stale.transcriptFrom, stale.transcript], [0, transcript]);
  });

  test(`${name}: a run past the size limit ends with a word to the user, and its session starts afresh`, async (t) => {
    const server = await serve(t, [words(50)], { flags: ["--max-run-bytes", "40000"], store: newStore() });
    let [reply, replies] = [await server.say(), 0];
    for (; reply.status === "pending"; replies++)
      reply = await server.say(`OLD ${"long ".repeat(500)}${replies}`);
    assert.ok(replies > 2 && replies < 20, `${replies} replies`);
    const told = "This conversation has reached its maximum length. Please start a new one.";
    assert.deepEqual([reply.failure.code, reply.failure.message], ["limit_exceeded", told]);
    assert.equal(reply.output.messages.at(-1), told);
    const { history, failure } = await server.session();
    assert.equal(history.filter(({ role }) => role === "user").length, replies);
    assert.match(failure.message, /--max-run-bytes/);

    await server.say();
    assert.deepEqual((await server.say("new ".repeat(1000))).output.messages, ["Word 1?"]);
    assert.ok(!JSON.stringify(await server.session()).includes("OLD"));
  });

  test(`${name}: a long run's text is gone soon after DELETE, while the server runs`, async (t) => {
    const server = await serve(t, [words(9)], { store: newStore() });
    await server.say();
    for (const key of ["a", "b", "c"]) await server.say("FORGET-ME ".repeat(300), { key });
    assert.ok(storedText(server.store).includes("FORGET-ME"));
    await server.call(`${server.base}/sessions/s`, undefined, { method: "DELETE" });
    await until(() => !storedText(server.store).includes("FORGET-ME"));
  });

  test(`${name}: the sweep erases every idle run, in several batches`, async (t) => {
    const first = await serve(t, [form()], { store: newStore() });
    await Promise.all(
      Array.from({ length: 20 }, (_, index) => first.say(undefined, { session_id: `s${index}` })),
    );
    await first.stop();
    const server = await serve(t, [form()], { store: first.store, flags: ["--retention", "1ms"] });
    await until(() => server.log().includes('"runs":20'));
    assert.equal(await runCount(server), 0);
  });

  test(`${name}: a browser goes on with the version that it began with, for the time of grace`, async (t) => {
    const llm = await scripted(t, SAM);
    const server = await serve(t, [form({ constraints: "FIRST-RULE" })], { llm, store: newStore() });
    const { version: flowVersion } = (await server.visit(server.base)).json;
    const edited = form(
      { constraints: "SECOND-RULE" },
      { public: true, tools: [{ name: "save", url: llm.url }] },
    );
    edited.steps.push({ id: "saved", type: "tool", tool: "save" });
    await server.crash([edited]);
    assert.equal((await server.task({ flowVersion })).json.values.name, "Sam");
    assert.match(llm.requests[0].text, /FIRST-RULE/);
    const runs = async (on, version) => (await on.visit(`${on.base}?version=${version}`)).json.runs;
    assert.deepEqual([await runs(server, flowVersion), await runs(server, "%00")], ["browser", "server"]);

    await server.stop();
    const later = await serve(t, [edited], { llm, store: server.store, flags: ["--version-grace", "1ms"] });
    assertRefused(await later.task({ flowVersion }), 409, "flow_changed");
    assert.equal(await runs(later, flowVersion), "server");
  });
}

test("an agent's conversation costs as little at turn 200, though it forgets its oldest messages", async (t) => {
  const llm = await mock(t, () => says(`Answer ${llm.requests.length}. ${"word ".repeat(60)}`));
  const flags = ["--turns-per-minute", "999"];
  await assertSteadyCost(t, await serve(t, [helpdesk(undefined, { conversation: true })], { llm, flags }));
  assert.match(llm.requests.at(-1).text, /Reply 190\..*Answer 200\..*Reply 204\./);
});
