// `npm run test:llm`: the example flows against the model that the ASKBACK_LLM_* variables name.
//
// It asserts what must hold whatever the model writes: the provider takes the requests, every conversation ends,
// no value is invalid, and no phone number or address is invented. What the model understood is only reported.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { examples } from "../support/examples.mjs";
import { serve } from "../support/server.mjs";

const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /^ASKBACK_LLM_|_PROXY$|^SSL_CERT_/i.test(name)),
);
assert.ok(env.ASKBACK_LLM_MODEL, "Set ASKBACK_LLM_MODEL, and ASKBACK_LLM_URL or ASKBACK_LLM_PROVIDER.");

/** What a visitor says. None gives a phone number or an e-mail address, so any in the output is invented. */
const DIALOGUES = {
  "meeting-room": [
    "想找个地方跟团队碰一下，大概明天下午三点吧",
    "靠窗那间 A102 就挺好",
    "连我一共六个",
    "讨论下季度的计划",
  ],
  restaurant: [
    "On serait quatre demain soir, plutôt dehors",
    "Mettez-la au nom de Martin",
    "Je n'ai pas mon numéro sous la main",
    "vers 20h je pense",
  ],
  "support-ticket": [
    "The export button does nothing since this morning",
    "It is fairly urgent for us",
    "I forget which address I signed up with",
  ],
  document: ["帮我写一份叫周报的文档", "内容就写本周完成了接口联调"],
  clinic: ["It is for my father, Sam Sample"],
  "site-agent": ["Il me faudrait une salle pour cinq personnes demain", "Plutôt à Lyon"],
};

/** The model calls of a server so far, by outcome. */
async function outcomes(server) {
  const lines = (await server.call("/metrics")).text.matchAll(/model_calls_total\{outcome="(\w+)"\} (\d+)/g);
  return Object.fromEntries([...lines].map(([, outcome, count]) => [outcome, Number(count)]));
}

for (const [id, said] of Object.entries(DIALOGUES)) {
  test(id, async (t) => {
    const flows = await examples(t, id);
    assert.equal(flows[0].id, id);
    // A model on a small machine may be slower than a visitor would bear, and that is not what is tested.
    const flags = ["--task-timeout", "2m", "--max-output-tokens", process.env.MAX_OUTPUT_TOKENS ?? "4096"];
    const server = await serve(t, flows, { env, flags });
    const chat = await createConversation({ endpoint: server.url, flowId: id, timeoutMs: 300_000 });
    const [opening, ...replies] = said;
    const pieces = [];
    const listeners = { onText: (piece) => pieces.push(piece) };
    let turn = await chat.start(opening, listeners);
    if (turn.markdown.length && turn.prompt === "open") {
      assert.ok(pieces.join("").trim().endsWith(turn.messages.at(-1)), "the answer was not streamed");
      t.diagnostic(`the first answer came in ${pieces.length} pieces`);
    }
    for (let round = 0; turn.state !== "done"; round++) {
      assert.ok(round < 60, "the conversation does not end");
      const pressed = turn.restricted || !replies.length ? turn.suggestions[0]?.label : undefined;
      turn = await chat.reply(pressed ?? replies.shift() ?? said.at(-1), listeners);
      for (const { name, format, value } of turn.fields) {
        if (format && format !== "name") assert.equal(value, null, `${name} was invented`);
      }
    }

    const calls = await outcomes(server);
    t.diagnostic(
      `calls ${JSON.stringify(calls)}, STATUS ${turn.status}, output ${JSON.stringify(turn.output)}`,
    );
    assert.ok(calls.ok > 0, `no call to the model succeeded:\n${server.log()}`);
    const questioner = flows[0].steps.find(({ type }) => type === "questioner");
    if (
      questioner &&
      turn.fields.every(({ name }) => questioner.fields.some((field) => field.name === name))
    ) {
      const { errors } = (
        await server.call(`${server.base}/verify`, { step: questioner.id, values: turn.values })
      ).json;
      assert.deepEqual(
        errors.filter(({ code }) => !["required", "unverifiable"].includes(code)),
        [],
      );
    }
  });
}
