// `askback/authoring`, as a site with its own backend uses it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkFlow, parseResult, promptFor, verify } from "../../dist/authoring.js";
import { NAMED, party, started } from "./support.mjs";

test("a backend turns a browser's task into a prompt, and a model's text into its result", async () => {
  async function transport(task) {
    const { messages, schema } = await promptFor(JSON.stringify(party), task);
    assert.equal(JSON.parse(messages.at(-1).content).reply, NAMED);
    assert.deepEqual(schema.properties.values.required, ["name", "people"]);
    await assert.rejects(promptFor({ ...party, name: "edited" }, task), { code: "flow_changed" });
    await assert.rejects(promptFor(party, { ...task, kind: "chat" }), { code: "invalid_task" });
    await assert.rejects(parseResult(task, "I cannot help"), { code: "invalid_result" });
    return parseResult(task, 'Here:\n```json\n{"values":{"name":"Kim","people":18446744073709551615}}\n```');
  }
  const chat = await started({ transport });
  assert.deepEqual((await chat.reply(NAMED)).values, { name: "Kim" });
});

test("verify normalises valid values and names what is wrong with the others", async () => {
  assert.deepEqual(await verify(party, "q", { name: "Kim", people: "3" }), {
    ok: true,
    values: { name: "Kim", people: 3 },
    errors: [],
  });
  const { ok, errors } = await verify(party, "q", { name: "Kim", people: 10 });
  assert.deepEqual(
    [ok, errors],
    [false, [{ field: "people", code: "max", message: "people must be at most 9" }]],
  );
  await assert.rejects(verify(party, "other", {}), { code: "invalid_input" });
});

test("checkFlow gives the first fault, or null", async () => {
  assert.equal(await checkFlow(JSON.stringify(party)), null);
  assert.deepEqual(await checkFlow('{"id":"a"}'), {
    kind: "missing",
    args: ["steps"],
    code: "invalid_flow",
    message: 'is missing; add "steps"',
    path: "steps",
  });
  assert.equal((await checkFlow(JSON.stringify({ ...party, timeZone: "Paris" }))).path, "timeZone");
});

test("verify requires a field only while its condition holds, and never a skippable one", async () => {
  const fields = [
    { name: "hurt", label: "hurt", type: "boolean" },
    { name: "who", label: "who", when: { field: "hurt", op: "==", value: true } },
    { name: "note", label: "note", skippable: true },
  ];
  const flow = { id: "claim", steps: [{ id: "ask", type: "questioner", fields }] };
  const unhurt = await verify(flow, "ask", { hurt: false, who: "Sam" });
  assert.deepEqual(unhurt, { ok: true, values: { hurt: false, who: null, note: null }, errors: [] });
  const { errors } = await verify(flow, "ask", { hurt: true });
  assert.deepEqual(
    errors.map(({ field, code }) => [field, code]),
    [["who", "required"]],
  );
});
