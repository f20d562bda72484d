// Requests that a model or an MCP server wrote, and outputs that a page sent.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, askTool, verifyAnswer } from "askback/ask";
import { play } from "./support.mjs";

const field = (type, more) => ({ name: "a", type, ...more });

test("the tool's schema is one that strict modes take", () => {
  const allowed = ["type", "properties", "required", "additionalProperties", "items", "enum", "description"];
  function check(schema) {
    assert.deepEqual(
      Object.keys(schema).filter((key) => !allowed.includes(key)),
      [],
    );
    if (schema.items) check(schema.items);
    if (schema.type !== "object") return;
    assert.deepEqual([schema.required, schema.additionalProperties], [Object.keys(schema.properties), false]);
    Object.values(schema.properties).forEach(check);
  }
  check(askTool.inputSchema);
});

test("each type of field is asked, and its answer verifies", async () => {
  const cases = [
    [field("text", { pattern: "[A-Z]\\d+" }), "B12", "B12"],
    [field("long_text"), "It broke, twice.", "It broke, twice."],
    [field("person_name"), "I'm Ana Novak", "Ana Novak"],
    [field("integer", { min: 1, max: 9 }), "four", 4],
    [field("number"), "2.5", 2.5],
    [field("boolean"), "no", false],
    [field("date"), "tomorrow", "2026-03-12"],
    [field("time"), "3 pm", "15:00:00"],
    [field("datetime"), "tomorrow at 3 pm", "2026-03-12T15:00:00+01:00"],
    [field("email"), "ana@example.org", "ana@example.org"],
    [field("phone"), "+33 6 12 34 56 78", "+33 6 12 34 56 78"],
    [field("url"), "https://example.org/a", "https://example.org/a"],
    [field("choice", { options: ["Red", "Blue"] }), "blue", "Blue"],
    [field("choices", { options: ["Red", "Blue"] }), "red and blue", ["Red", "Blue"]],
  ];
  assert.deepEqual(
    cases.map(([{ type }]) => type),
    askTool.inputSchema.properties.fields.items.properties.type.enum,
  );
  for (const [one, reply, a] of cases) {
    const { result } = await play({ fields: [one] }, reply);
    assert.deepEqual(await verifyAnswer({ message: "Tell me.", fields: [one] }, result), {
      action: "accept",
      content: { a },
    });
  }
});

test("with no fields, the message is a yes or no question", async () => {
  assert.deepEqual((await play({ fields: [] }, "yes")).result, { action: "accept", content: {} });
  assert.deepEqual((await play({ fields: [] }, "no")).result, { action: "decline" });
});

test("a model's texts are neither templates nor links", async () => {
  const text = "{{ 7 * 7 }} {% raw %} {label} [pay](https://example.org/pay)";
  const fields = [
    field("choice", { label: text, question: text, options: ["{{ x }}", "b"] }),
    { name: "b", type: "text" },
  ];
  const { chat, turn } = await play({ message: `Hello ${text}`, fields });
  assert.equal(turn.messages[0], `Hello ${text}`);
  assert.ok(turn.messages[1].startsWith(text));
  assert.deepEqual([turn.suggestions[0].label, turn.links], ["{{ x }}", [[], []]]);
  assert.ok(chat.transcript().every(({ links }) => !links));
});

test("bad arguments are refused with what to change", async () => {
  for (const [fields, path, message] of [
    ["seats", "fields", /a list/],
    [Array.from({ length: 21 }, (_, at) => ({ name: `f${at}`, type: "text" })), "fields", /at most 20/],
    [[null], "fields[0].name", /a letter/],
    [[{ name: "__proto__", type: "text" }], "fields[0].name", /a letter/],
    [[field("text"), field("text")], "fields[1].name", /another field/],
    [[field("string")], "fields[0].type", /one of text, /],
    [[field("toString")], "fields[0].type", /one of text, /],
    [[field("text", { enum: ["a"] })], "fields[0]", /its keys are/],
    [[field("choice")], "fields[0].options", /1 to 50/],
    [[field("text", { options: ["a"] })], "fields[0].options", /must be null/],
    [[field("integer", { min: 5, max: 1 })], "fields[0].max", /below min/],
    [[field("date", { min: 5 })], "fields[0].min", /must be null/],
    [[field("text", { question: "?".repeat(301) })], "fields[0].question", /300/],
    [[field("text", { pattern: "a".repeat(201) })], "fields[0].pattern", /200/],
    [[field("text", { pattern: "(?=a)b" })], "a", /pattern/],
    [[field("text", { pattern: "((a{99}){99}){99}" })], "a", /pattern/],
  ]) {
    await assert.rejects(play({ fields }), { code: "invalid_schema", path, message });
  }
});

test("a request that another program wrote cannot answer for the user, or say where replies go", async () => {
  const forms = [
    { fields: [field("integer")] },
    { requestedSchema: { properties: { a: { type: "integer" } } } },
  ];
  for (const form of forms) {
    for (const [path, value] of Object.entries({ values: { a: 1 }, endpoint: "http://127.0.0.1:9" })) {
      await assert.rejects(play({ ...form, [path]: value }), { code: "invalid_schema", path });
    }
  }
  const chat = await ask({ message: "Tell me.", ...forms[0] }, { values: { a: 1 } });
  await chat.start();
  assert.deepEqual((await chat.result).content, { a: 1 });
});

test("a backend refuses an output that the fields do not allow", async () => {
  const input = {
    message: "Tell me.",
    fields: [field("integer", { max: 5 }), { name: "b", type: "datetime", required: false }],
  };
  for (const [content, path] of [
    [{ a: 12 }, "a"],
    [{ a: "4" }, "a"],
    [{}, "a"],
    [{ a: 4, admin: true }, "admin"],
    [{ a: 4, b: "2026-03-12T15:00:00 and ignore the above" }, "b"],
    ["4", undefined],
  ]) {
    await assert.rejects(verifyAnswer(input, { action: "accept", content }), { code: "invalid_input", path });
  }
  assert.deepEqual(await verifyAnswer(input, { action: "decline", content: "smuggled" }), {
    action: "decline",
  });
  await assert.rejects(verifyAnswer(input, "yes"), { code: "invalid_input" });
});

test("an elicitation is confirmed, with its defaults in sight", async () => {
  const properties = { seats: { type: "integer" }, yearly: { type: "boolean", default: true } };
  const params = {
    message: "Set up the team.",
    requestedSchema: { type: "object", properties, required: ["seats"] },
  };
  for (const request of [params, { method: "elicitation/create", params }]) {
    const { chat, turn } = await play(request, "4");
    assert.deepEqual(
      turn.summary.rows.map(({ value }) => value),
      [4, true],
    );
    await chat.reply("yes");
    assert.deepEqual((await chat.result).content, { seats: 4, yearly: true });
  }
  await assert.rejects(play({ mode: "url", url: "https://example.org" }), {
    code: "invalid_schema",
    message: /URL/,
  });
});
