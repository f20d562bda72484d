// A turn that is followed while it is under way, from the provider's stream to the package's listeners.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { completion, gated, says, scripted, toolCalls } from "../support/mocks.mjs";
import { assertRefused, serve, until } from "../support/server.mjs";
import { helpdesk, LOOKUP } from "./support/flows.mjs";
import { STOP, streams, words } from "./support/streams.mjs";

const open = (endpoint, more) => createConversation({ endpoint, flowId: "helpdesk", ...more });
const texts = (messages) => messages.map(({ text }) => text);

/** Listeners that keep what they are told. */
function listening() {
  const [pieces, states] = [[], []];
  return { pieces, states, onText: (piece) => pieces.push(piece), onProgress: (state) => states.push(state) };
}

/** A server whose model has given its first answer, which is held back, and then gives these replies. */
async function streamingServer(t, ...replies) {
  const llm = await scripted(t, says("Hello."), ...replies);
  const server = await serve(t, [helpdesk()], { llm });
  await server.say("Hello");
  llm.requests.length = 0;
  return { llm, server };
}

/** What the listeners are told of one message to an agent, whose model gives these replies. */
async function follow(t, step, ...replies) {
  const llm = await scripted(t, ...replies);
  const server = await serve(t, [helpdesk(await scripted(t, { body: {} }), step)], { llm });
  const [chat, heard] = [await open(server.url), listening()];
  return { ...heard, chat, llm, turn: await chat.start("Hello", heard) };
}

test("the first words arrive while the model is still writing", async (t) => {
  const rest = gated();
  const { server } = await streamingServer(t, streams(words("Your room"), rest, words(" is ready."), STOP));
  const [chat, heard] = [await open(server.url), listening()];
  const turn = chat.start("Hello", heard);
  await until(() => heard.pieces.length);
  rest.open();
  assert.deepEqual((await turn).messages, ["Your room is ready."]);
  assert.deepEqual(heard.pieces, ["Your room", " is ready."]);
});

test("text beside a call is shown, and then that a tool is at work", async (t) => {
  const looking = completion({ content: "Let me look.", tool_calls: toolCalls(LOOKUP) });
  const { turn, pieces, states } = await follow(t, {}, looking, says("Found."));
  assert.deepEqual(
    [turn.messages, turn.markdown],
    [
      ["Let me look.", "Found."],
      [0, 1],
    ],
  );
  assert.equal(pieces.join(""), "Let me look.\n\nFound.");
  assert.deepEqual(
    states.map(({ messages, draft, tool }) => [texts(messages).join(), draft, tool]),
    [
      ["", "", false],
      ["", "Let me look.", false],
      ["Let me look.", "", false],
      ["Let me look.", "", true],
      ["Let me look.", "", false],
      ["Let me look.", "Found.", false],
    ],
  );
});

test("nothing held, silent or structured is streamed, beside a call or after it", async (t) => {
  const looking = completion({ content: "SECRET", tool_calls: toolCalls(LOOKUP) });
  for (const step of [{ publish: "approval" }, { publish: "silent" }, { outputSchema: {} }]) {
    const { pieces, states } = await follow(t, step, looking, says('"SECRET"'));
    assert.deepEqual(pieces, []);
    assert.doesNotMatch(JSON.stringify(states), /SECRET/);
  }
});

test("reasoning with no opening tag reaches no visitor, and the answer after it is streamed", async (t) => {
  const thinking = streams(words("SECRET"), words("</th"), words("ink> Yes,"), words(" we do."), STOP);
  const callOnly = completion({ tool_calls: toolCalls(LOOKUP) });
  const replies = [callOnly, thinking, says("No."), thinking];
  const { chat, pieces, states } = await follow(t, { conversation: true }, ...replies);
  assert.deepEqual(pieces, ["Yes,", " we do."]);
  const later = listening();
  // An answer with no reasoning does not make that model trusted.
  for (const reply of ["And on Sunday?", "And on Monday?"]) await chat.reply(reply, later);
  assert.deepEqual(later.pieces, ["No.", "Yes,", " we do."]);
  assert.doesNotMatch(JSON.stringify([states, later.states]), /SECRET/);
});

const BREAKS = {
  breaks: (response) => response.socket.destroy(),
  "ends early": () => {},
  "reports an error": { error: { type: "overloaded_error" } },
};

for (const [name, fault] of Object.entries(BREAKS)) {
  test(`a provider's stream that ${name} is withdrawn and asked for again`, async (t) => {
    const whole = streams(words("Your"), words(" room is ready."), STOP);
    const { server } = await streamingServer(t, streams(words("Your room"), fault), whole);
    const heard = listening();
    const turn = await (await open(server.url)).start("Hello", heard);
    const { pieces, states } = heard;
    assert.deepEqual([turn.messages, pieces.join("")], [["Your room is ready."], "Your room is ready."]);
    assert.equal(states.at(-1).draft, "Your room is ready.");
  });
}

/** A TCP relay to a server, whose connections `cut()` breaks. */
async function relayTo(t, url) {
  const sockets = [];
  const relay = createServer((near) => {
    const far = connect(Number(new URL(url).port), "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const cut = () => {
    for (const socket of sockets.splice(0)) socket.destroy();
  };
  t.after(() => relay.close() && cut());
  return { url: `http://127.0.0.1:${relay.address().port}`, cut };
}

test("a stream that is cut, or left by a reload, ends with the whole answer, once", async (t) => {
  for (const reloads of [false, true]) {
    const rest = gated();
    const { llm, server } = await streamingServer(
      t,
      streams(words("Your room"), rest, words(" is ready."), STOP),
    );
    const relay = await relayTo(t, server.url);
    const heard = listening();
    let chat = await open(relay.url);
    let turn = chat.start("Hello", heard);
    await until(() => heard.pieces.length);
    if (reloads) {
      const snapshot = chat.snapshot();
      chat.dispose();
      await assert.rejects(turn, { code: "disposed" });
      chat = await open(relay.url, { snapshot });
      turn = chat.start();
    } else relay.cut();
    rest.open();
    assert.deepEqual((await turn).messages, ["Your room is ready."]);
    assert.deepEqual([texts(chat.transcript()), llm.requests.length], [["Hello", "Your room is ready."], 1]);
  }
});

test("/chat sends events only when asked to, and a refusal keeps its status", async (t) => {
  const server = await serve(t, [helpdesk()], { llm: await scripted(t, says("Line one.\nLine two.")) });
  const headers = { accept: "text/event-stream" };
  const streamed = await server.chat({ message: "Hello" }, { headers });
  assert.equal(streamed.headers.get("content-type"), "text/event-stream");
  assert.match(
    streamed.text,
    /^event: text\ndata: {"text":"Line one.\\nLine two."}\n\nevent: turn\ndata: {.*}\n\n$/,
  );
  assert.equal((await server.chat({ message: "Hello" })).json.turn.state, "done");
  assertRefused(await server.chat({ token: "none" }, { headers }), 404, "unknown_run");
});
