import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.mjs";
import { calls, fails, hangs, mock, says, scripted } from "../support/mocks.mjs";
import { askback, folderOf, serve, until } from "../support/server.mjs";
import { openPreview, order } from "./page.mjs";

const agent = {
  id: "sites",
  tools: [{ name: "rooms", url: "https://api.example.org/rooms" }],
  steps: [{ id: "guide", type: "agent", tools: ["rooms"], clarification: { enabled: true } }],
};

/** The preview with the author as the model, and the flow started under that. */
async function playingTheModel(t, flow) {
  const preview = await openPreview(t);
  await preview.choose("Me");
  await preview.open(flow);
  return preview;
}

async function previewServer(t, llm, more = []) {
  const server = await serve(t, [order()], {
    llm,
    flags: ["--preview", "--static", join(root, "site"), ...more],
  });
  return until(() => server.stdout().match(/http\S+#token=\S+/)?.[0]);
}

test("the inspector says who settled each reply and why, and where each value came from", async (t) => {
  const { reply, turn, sees, standIn, fill, click } = await playingTheModel(
    t,
    order({ mode: "speed", maxRounds: 4 }),
  );
  await reply(1, "large");
  await sees("Settled in the browser", turn(2));
  await sees("Rounds left: 3", turn(2));
  await sees("WAITING_HUMAN", turn(2));
  await reply(2, "some oolong I think");
  await fill("drink", "oolong", standIn);
  await click("Send", standIn);
  await sees("Relayed to the model", turn(3));
  assert.match(
    await turn(3).innerText(),
    /large\s+browser\s+drink\s+oolong\s+model[\s\S]*STATUS 0[\s\S]*Model turns: 1/,
  );
});

test("a refused reply, a broken rule and a default are explained", async (t) => {
  const fields = [
    { name: "size", label: "size", enum: ["small", "large"], restricted: true },
    { name: "cups", label: "cups", type: "integer", max: 4, default: 1 },
  ];
  const { reply, turn, sees } = await openPreview(t, { flow: order({ fields, maxRounds: 1 }) });
  await reply(1, "enormous");
  await sees("none of the listed choices", turn(2));
  await reply(2, "small");
  await reply(3, "9");
  assert.match(await turn(4).innerText(), /Refused by “max”[\s\S]*default[\s\S]*STATUS 101/);
});

test("a reply that ends one questioner is still explained once the next has begun", async (t) => {
  const fields = [{ name: "size", label: "size", enum: ["small", "large"] }];
  const next = { id: "pay", type: "questioner", fields: [{ name: "card", label: "card", type: "boolean" }] };
  const { reply, turn } = await openPreview(t, { flow: order({ fields }, { steps: [next] }) });
  await reply(1, "Large. The trains are running late today.");
  assert.match(
    await turn(2).innerText(),
    /No model to relay to[\s\S]*cup\s+size\s+large\s+browser\s+pay\s+card/,
  );
});

test("failing the calls by hand shows STATUS 201, and after going back 202", async (t) => {
  const { reply, turn, sees, standIn, fill, click } = await playingTheModel(
    t,
    order({ onModelError: "end" }),
  );
  await reply(1, "a large oolong");
  await click("Make the call fail");
  await sees("STATUS 201", turn(2));

  await click("Go back to this turn");
  await turn(2).waitFor({ state: "detached" });
  await reply(1, "a large oolong");
  await fill("drink", "oolong", standIn);
  await click("Send", standIn);
  await sees("are these values right?");
  await click("Make the call fail");
  await sees("STATUS 202", turn(2));
});

test("after an edit, the replies so far are kept until they are replayed", async (t) => {
  const { reply, turn, fill, field, click, hears } = await openPreview(t, { flow: order() });
  await reply(1, "large");
  await turn(2).waitFor();
  await fill("Label", "beverage", field(2));
  await click("Replay my replies");
  await hears("beverage");
  await hears("large");
});

test("a test is saved only if the open flow passes it, and under the flow's id of the moment", async (t) => {
  const { reply, turn, fill, select, click, sees, hears, saved } = await openPreview(t, { flow: order() });
  await reply(1, "large");
  await turn(2).waitFor();
  await select("Flow settings");
  await fill("Flow id", "cafe");
  assert.equal(JSON.parse(await saved("Save as a test")).flow, "cafe");
  await select("cup");
  await fill("Question", "Thirsty?");
  await click("Save as a test");
  await sees("the test would fail at exchanges[0].turn.messages");
  await click("Replay my replies", turn(1).page().getByRole("alert"));
  await hears("Thirsty?");
  await turn(2).waitFor();
  assert.deepEqual(JSON.parse(await saved("Save as a test")).exchanges[0].turn.messages, ["Thirsty?"]);
});

test("a veto is named with its words, in the interface's language, and a list is typed with commas", async (t) => {
  const fields = [
    { name: "extras", label: "extras", multiple: true, enum: [{ value: "m", label: "Milk" }, "sugar"] },
  ];
  const { page, reply, turn, sees, standIn, fill, click } = await playingTheModel(
    t,
    order({ fields, mode: "speed" }),
  );
  await reply(1, "milk and sugar, xyzzy");
  await fill("extras", "milk, sugar", standIn);
  await click("Send", standIn);
  await sees('["m", "sugar"]', turn(2));
  assert.match(
    await turn(2).locator(".vetoes").innerText(),
    /xyzzy These words are not accounted for. unknown_words/,
  );
  await page.locator(".top select").selectOption("zh");
  await sees("这些词语无法解释。");
});

test("a model's value that grounding drops is shown with the reason", async (t) => {
  const { reply, turn, standIn, fill, click } = await playingTheModel(t, order({ mode: "speed" }));
  await reply(1, "whatever you recommend");
  await fill("drink", "espresso", standIn);
  await click("Send", standIn);
  assert.match(
    await turn(2).innerText(),
    /Dropped by grounding drink espresso The visitor did not write it./,
  );
});

test("a skip, a step back, a sensitive answer and a change in the review are saved as a test that passes", async (t) => {
  const asking = (id, field) => ({ id, type: "questioner", fields: [{ name: id, label: id, ...field }] });
  const inputs = { id: { ref: "sys.conversation_id" }, room: { ref: "room.room" } };
  const steps = [
    asking("room", { enum: ["single", "double"] }),
    asking("pets", { type: "boolean", skippable: true }),
    asking("account", { format: "iban", sensitive: true }),
    { id: "check", type: "review" },
    { id: "bye", type: "end", inputs, text: "A {{ room }} room, under {{ id }}." },
  ];
  const { page, click, trial, reply, turn, hears, sees, saved } = await openPreview(t, {
    flow: { id: "stay", steps },
  });
  const press = async (number, part) => {
    await turn(number).waitFor();
    await page.locator(`askback-chat [part~=${part}]`).last().click();
  };
  await reply(1, "single");
  await press(2, "skip");
  await press(3, "back");
  await reply(4, "yes");
  await reply(5, "GB82 WEST 1234 5698 7654 32");
  await click("Change room", trial);
  await page.locator("askback-chat [part~=summary]").getByRole("button", { name: "double" }).click();
  await sees("room.room", turn(7));
  await reply(7, "yes");
  await hears("A double room, under");

  const { exchanges } = JSON.parse(await saved("Save as a test"));
  assert.deepEqual(
    [exchanges[2].action, exchanges[3].action, exchanges[6].step, exchanges[7].turn.outcome],
    ["skip", "back", "room", "completed"],
  );
  await sees("sensitive fields included");
});

test("an agent's conversation, with a call that is tried again, is saved as a test that passes", async (t) => {
  const flow = { id: "talk", steps: [{ id: "guide", type: "agent", conversation: true }] };
  const { fill, click, standIn, trial, reply, hears, saved } = await playingTheModel(t, flow);
  const answer = async (text) => {
    await fill("Answer", text, standIn);
    await click("Send", standIn);
    await hears(text);
  };
  await reply(1, "Hello");
  await answer("Good morning.");
  await reply(2, "When do you open?");
  await click("Make it fail for now");
  await click("Try again", trial);
  await answer("At nine.");
  const { exchanges } = JSON.parse(await saved("Save as a test"));
  assert.deepEqual(
    [exchanges.length, exchanges[3].retry, exchanges[3].turn.messages],
    [4, true, ["At nine."]],
  );
});

test("one step is tried alone, with what it takes from others typed in", async (t) => {
  const echo = {
    id: "echo",
    type: "say",
    inputs: { picked: { ref: "cup.size" } },
    text: "One {{ picked }} cup.",
  };
  const { select, click, fill, trial, hears } = await openPreview(t, { flow: order({}, { steps: [echo] }) });
  await select("echo");
  await click("Try this step");
  await fill("cup_size", "tiny", trial);
  await hears("One tiny cup.");
});

test("a tool's reply starts with the keys that the flow reads", async (t) => {
  const steps = [
    { id: "find", type: "tool", tool: "rooms" },
    {
      id: "tell",
      type: "say",
      inputs: { room: { ref: "find.room" }, ok: { ref: "find.OK" } },
      text: "Go to {{ room }}.",
    },
  ];
  const { control, fill, click, standIn, hears } = await openPreview(t, { flow: { ...agent, steps } });
  assert.deepEqual(JSON.parse(await control("Its reply (JSON)", standIn).inputValue()), { room: "" });
  await fill("Its reply (JSON)", '{ "room": "B2" }', standIn);
  await click("Send", standIn);
  await hears("Go to B2.");
});

test("an agent's question and tool call are played by hand, saved, and replayed by askback test", async (t) => {
  const { control, fill, click, standIn, reply, hears, sees, turn, outline, saved, requests, paste } =
    await openPreview(t, { flow: agent });
  await sees("FAILED", turn(1));
  await click("Play it myself");
  await sees("WAITING_HUMAN", turn(1));
  await reply(1, "I need a room");
  await control("What the agent does", standIn).selectOption("ask_user");
  await fill("Question", "Which site?", standIn);
  await fill("Suggestions", "Paris, Lyon", standIn);
  await control("Restricted", standIn).check();
  await click("Send", standIn);
  await sees("WAITING_HUMAN", turn(2));
  await outline.getByRole("img", { name: "Running" }).waitFor();
  await reply(2, "Lyon");
  await control("What the agent does", standIn).selectOption("rooms");
  await click("Send", standIn);
  await fill("Its reply (JSON)", '{ "free": ["Rhône"] }', standIn);
  await click("Send", standIn);
  await fill("Answer", "Rhône is free.", standIn);
  await click("Send", standIn);
  await hears("Rhône is free.");
  assert.ok(!requests.some((url) => url.includes("example.org")));

  const transcript = await saved("Save as a test");
  const mute = { ...agent, steps: [{ ...agent.steps[0], clarification: { enabled: false } }] };
  const cwd = folderOf(t, { "any-name.json": agent, "tests/room.json": transcript, "old/mute.json": mute });
  const passed = await askback(["test", "tests/room.json"], { cwd });
  assert.deepEqual([passed.code, passed.stdout], [0, "ok    tests/room.json\n1 passed, 0 failed\n"]);
  const failed = await askback(["test", "tests/room.json", "--flow", "old/mute.json"], { cwd });
  assert.equal(failed.code, 1);
  assert.match(failed.stdout, /FAIL {2}tests\/room.json: exchanges\[1\]\.calls/);

  await paste(transcript);
  await sees("The open flow passes this test.");
});

test("a preview server runs tasks, agents and rewrites, and its token stays out of addresses", async (t) => {
  const llm = await scripted(
    t,
    says({ values: { drink: "oolong" } }),
    says("Only teas are drinks."),
    calls(["ask_user", { question: "Which site?" }]),
    fails(400),
  );
  const url = await previewServer(t, llm);
  const { page, reply, turn, sees, click, flow, link, open, hears } = await openPreview(t, {
    url,
    flow: order({ mode: "speed", constraints: "tea only" }),
  });
  assert.equal(page.url(), url.split("#")[0]);
  await reply(1, "oolong, I think");
  assert.match(await turn(2).innerText(), /oolong\s+model[\s\S]*Tokens: 10/);

  await click("Improve this");
  await click("Apply");
  assert.equal((await flow()).steps[0].constraints, "Only teas are drinks.");
  assert.ok(!(await link()).includes(url.split("token=")[1]));

  await open(agent);
  await hears(/help/);
  await reply(1, "I need a room");
  await hears("Which site?");
  await reply(2, "Lyon");
  await sees("FAILED", turn(3));
  await sees("refused the request", turn(3));
  await open(order());
  await hears("What would you like?");
  assert.equal(await page.getByText("refused the request").count(), 0);
});

test("a wrong token is named, and costs no round", async (t) => {
  const url = await previewServer(t, await scripted(t, says({ values: {} })));
  const { page, reply, sees, turn } = await openPreview(t, { url: `${url}0`, flow: order() });
  await reply(1, "oolong, I think");
  await sees("refused the preview token", page.locator(".inspector"));
  assert.equal(await turn(2).count(), 0);
});

test("the link of a server with no model leaves the model off", async (t) => {
  const { reply, turn, sees } = await openPreview(t, { url: await previewServer(t), flow: order() });
  await reply(1, "large");
  await reply(2, "oolong");
  await sees("STATUS 0", turn(3));
});

test("a shared link calls no server, even in a tab that has a token", async (t) => {
  const llm = await scripted(t, says({ question: "Well?" }));
  const url = await previewServer(t, llm);
  const shared = await (
    await openPreview(t, { url: url.split("#")[0], flow: order({ question: undefined }) })
  ).link();
  const { page, turn, sees, requests } = await openPreview(t, { url });
  await sees("Connection");
  await page.goto(`${shared}&${url.split("#")[1]}`);
  await turn(1).waitFor();
  await page.reload();
  await sees("Model turns: 0", turn(1));
  assert.deepEqual(
    requests.filter((url) => url.includes("/v1/")),
    [],
  );
});

test("a tool's fault does not make the reply before it refused, and a turn has one ending", async (t) => {
  const steps = [{ id: "find", type: "tool", tool: "rooms" }];
  const flow = order(
    { fields: [{ name: "size", label: "size", enum: ["small", "large"] }] },
    { tools: agent.tools, steps },
  );
  const { reply, click, turn, trial, open } = await openPreview(t, { flow });
  const tags = (number) => turn(number).locator("footer .tag").allInnerTexts();
  await reply(1, "large");
  await click("Make it fail for now");
  assert.match(await turn(2).innerText(), /Settled in the browser/);
  await click("Try again", trial);
  await click("Make the call fail");
  await turn(3).waitFor();
  assert.deepEqual(await tags(3), ["FAILED"]);

  await open({
    id: "closed",
    steps: [{ id: "sorry", type: "end", outcome: "failed", text: "We are closed." }],
  });
  await turn(1).getByText("FAILED").waitFor();
  assert.doesNotMatch(await turn(1).innerText(), /completed/i);
});

test("a provider's refused key, fault and silence each read as what they are", async (t) => {
  let answer;
  const url = await previewServer(t, await mock(t, () => answer()), ["--task-timeout", "5s"]);
  const { page, open, reply, sees, turn } = await openPreview(t, { url });
  for (const [id, behaviour, cause] of [
    ["key", () => fails(401), /refused the request.*\(HTTP 401\)/],
    ["fault", () => fails(500), /overloaded or at fault.*\(HTTP 500\)/],
    ["silence", hangs, "did not answer in time"],
  ]) {
    answer = behaviour;
    await open(order({ question: `${id}?`, constraints: "tea only" }, { id }));
    await sees(`${id}?`, page.locator("askback-chat"));
    await reply(1, "oolong, I think");
    await sees(cause, turn(2));
  }
});

test("a formula and a redirect are written in the form, and a trial stays in the editor", async (t) => {
  const bye = { id: "bye", type: "end", text: "That is {{ total }}.", inputs: { total: { value: 1 } } };
  const fields = [{ name: "cups", label: "cups", type: "integer" }];
  const { page, control, fill, select, unfold, reply, hears, sees, flow, verdict } = await openPreview(t, {
    flow: order({ fields }, { steps: [bye] }),
  });
  const [editor, redirect] = [page.url(), `${page.url()}thanks`];
  await select("bye");
  await unfold("Inputs");
  await control("Source").selectOption("Formula");
  await fill("Formula", "cup.cups * 3");
  await fill("Then go to this page", redirect);
  assert.deepEqual((await flow()).steps[1], {
    ...bye,
    inputs: { total: { expr: "cup.cups * 3" } },
    redirect,
  });
  await sees("Valid", verdict);
  await page.locator(".trial .bar select").selectOption("");
  await page.clock.install();
  await reply(1, "4");
  await hears("That is 12.");
  await page.clock.runFor(10_000);
  await fill("Note", "Still here");
  assert.equal(page.url(), editor);
});
