// The server is killed at 50 seeded moments of runs with several questions and tool calls.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { calls, mock, says, toolResults } from "../support/mocks.mjs";
import { serve } from "../support/server.mjs";
import { helpdesk } from "./support/flows.mjs";
import { seeded } from "./support/random.mjs";

const KILLS = 50;
const QUESTIONS = 5;

test("no acknowledged answer is lost, and no finished tool call is repeated", async (t) => {
  const [moment, delay] = [seeded(20_260_308), seeded(7_654_321)];
  /** Every call, and every request to the model, in the order of arrival. */
  const events = [];
  // After each answer the model saves it twice, then asks the next question or lists the answers.
  const llm = await mock(t, async (request) => {
    const run = request.json.messages[1].content;
    const answers = toolResults(request).flatMap(({ answer }) => answer ?? []);
    const saved = toolResults(request).length - answers.length;
    events.push({ run, finished: saved });
    await sleep(delay() * 6);
    if (saved < 2 * answers.length) {
      return calls(...[saved, saved + 1].map((call) => ["lookup", { run, call, answer: answers.at(-1) }]));
    }
    return answers.length < QUESTIONS
      ? calls(["ask_user", { question: `Q${answers.length}` }])
      : says(answers.join());
  });
  const tool = await mock(t, async ({ json, headers }) => {
    events.push({ ...json, finished: json.call, key: headers["idempotency-key"] });
    await sleep(delay() * 6);
    return { body: {} };
  });
  const server = await serve(t, [helpdesk(tool, { maxTurns: 20 })], { llm });

  let kills = 0;
  let turnMs = 40;
  /** Sends a message until it is acknowledged, killing the server at some moment of most attempts. */
  async function deliver(run, message) {
    for (;;) {
      const began = performance.now();
      const sent = server.execute(message, { session_id: run, key: message }).catch(() => null);
      if (kills < KILLS && moment() < 0.7) {
        await sleep(moment() * turnMs * 1.2);
        kills++;
        await server.crash();
      } else if (await sent) {
        turnMs = (turnMs + performance.now() - began) / 2;
      }
      const reply = await sent;
      if (reply) return reply.json;
    }
  }

  for (let count = 0; kills < KILLS; count++) {
    const run = `run${count}`;
    const answers = Array.from({ length: QUESTIONS }, (_, index) => `A${index}`);
    let reply = await deliver(run, run);
    for (const [index, answer] of answers.entries()) {
      assert.deepEqual(reply.output.messages, [`Q${index}`]);
      reply = await deliver(run, answer);
      assert.ok((await server.session(run)).history.some(({ text }) => text === answer));
    }
    assert.deepEqual(
      [reply.status, reply.output.messages, reply.usage.turns],
      ["completed", [answers.join()], 11],
    );

    // A call is finished once the run has gone on to anything later. Only the one in flight may come again.
    const own = events.filter((event) => event.run === run);
    const finished = own.map((event) => event.finished);
    assert.deepEqual(
      finished,
      finished.toSorted((a, b) => a - b),
    );
    const made = own.filter(({ key }) => key);
    assert.equal(new Set(made.map(({ key }) => key)).size, 2 * QUESTIONS);
    assert.equal(
      new Set(made.map(({ key, call, answer }) => [key, call, answer].join())).size,
      2 * QUESTIONS,
    );
  }
  const repeated = tool.requests.length - new Set(tool.requests.map(({ text }) => text)).size;
  t.diagnostic(
    `${kills} kills; ${repeated} of ${tool.requests.length} tool calls were repeats of one in flight`,
  );
});
