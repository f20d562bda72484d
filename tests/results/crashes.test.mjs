// The server is killed at 50 seeded moments while results arrive and are delivered.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createConversation } from "../../dist/index.js";
import { seeded } from "../server/support/random.mjs";
import { mock } from "../support/mocks.mjs";
import { serve, until } from "../support/server.mjs";
import { desk, listed, read, SITE, UNLIMITED } from "./support.mjs";

const KILLS = 50;
/** The visitors who are giving their last reply at each kill. */
const AT_ONCE = 3;

test("every visitor who was thanked has exactly one result, which is delivered", async (t) => {
  const [moment, delay] = [seeded(20_260_309), seeded(1_234_567)];
  const hook = await mock(t, () => sleep(delay() * 10, { body: {} }));
  const tool = await mock(t, () => sleep(delay() * 3, { body: {} }));
  const inBrowser = desk({ webhook: { url: hook.url } });
  const steps = [...inBrowser.steps, { id: "saved", type: "tool", tool: "save" }];
  const onServer = {
    ...inBrowser,
    id: "served",
    public: true,
    tools: [{ name: "save", url: tool.url }],
    steps,
  };
  const flags = [...UNLIMITED, "--turns-per-minute", "100000", "--runs-per-minute", "100000"];
  const server = await serve(t, [inBrowser, onServer], { flags });

  // Each start has another port, and the visitors keep one address.
  const [fetch, endpoint] = [globalThis.fetch, server.url];
  t.mock.method(globalThis, "fetch", async (resource, options) => {
    const request = new Request(resource, options);
    const body = request.method === "POST" ? await request.text() : undefined;
    return fetch(request.url.replace(endpoint, server.url), {
      method: request.method,
      headers: request.headers,
      body,
    });
  });

  let visitors = 0;
  /** A visitor who has only the last reply left to give. */
  async function arrive() {
    const [note, flowId] = [`visitor ${visitors}`, visitors++ % AT_ONCE ? "desk" : "served"];
    const chat = await createConversation({ endpoint, flowId, values: { site: SITE.enum[0].value } });
    await chat.start();
    return { note, chat };
  }
  const thanked = new Map();
  let waiting = [];
  async function finish(visitor) {
    try {
      const { outcome, conversationId } = await visitor.chat.reply(visitor.note);
      assert.equal(outcome, "completed");
      thanked.set(conversationId, visitor.note);
    } catch (error) {
      assert.equal(error.code, "unavailable", error.stack);
      waiting.push(visitor);
    }
  }
  const finishAll = (visitors) => {
    waiting = [];
    return Promise.all(visitors.map(finish));
  };

  let [windowMs, interrupted] = [20, 0];
  for (let kills = 0; kills < KILLS; kills++) {
    const arrived = await Promise.all(Array.from({ length: AT_ONCE - waiting.length }, arrive));
    const finishing = finishAll([...waiting, ...arrived]);
    await sleep(moment() * windowMs);
    await server.stop();
    await finishing;
    interrupted += waiting.length;
    // So that on a machine of any speed, about half of the replies are cut off.
    windowMs *= waiting.length > AT_ONCE / 2 ? 1.3 : 1 / 1.3;
    await server.start();
  }
  await finishAll(waiting);
  assert.deepEqual([waiting.length, thanked.size], [0, visitors]);

  const both = (ask) =>
    Promise.all(["desk", "served"].map((id) => ask({ ...server, base: `/v1/flows/${id}` })));
  const results = (await both((flow) => listed(flow, "limit=200"))).flat();
  assert.deepEqual(results.map(({ id, answers }) => [id, answers.q.note]).sort(), [...thanked].sort());
  const [first, second] = await both((flow) => read(flow, "funnel"));
  assert.equal(first.completed + second.completed, visitors);

  await until(() => new Set(hook.requests.map(({ json }) => json.data.id)).size === visitors);
  assert.equal(new Set(hook.requests.map(({ headers }) => headers["webhook-id"])).size, visitors);
  t.diagnostic(
    `${KILLS} kills cut off ${interrupted} replies; ${visitors} results took ${hook.requests.length} webhook calls`,
  );
});
