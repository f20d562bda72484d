// Generated Zod schemas, answered by a user who is often wrong. `SEED` and `SCHEMAS` give other runs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod";
import { seeded } from "../server/support/random.mjs";
import { play } from "./support.mjs";

const random = seeded(25);
const pick = (list) => list[Math.floor(random() * list.length)];
const NAMES = [
  "seats",
  "plan",
  "contact",
  "arrival",
  "gift",
  "parcels",
  "note",
  "price",
  "STATUS",
  "details",
  "城市",
];

const PLAIN = [
  () => z.string().min(2),
  () => z.email(),
  () => z.boolean(),
  () => z.int().min(1).max(6),
  () => z.int().positive().multipleOf(2),
  () => z.number().gt(0).lt(3),
  () => z.number().multipleOf(0.5),
  () => z.enum(["red", "green", "dark_blue"]),
  () => z.literal([1, 2]),
  () => z.array(z.enum(["red", "green", "blue"])).max(pick([1, 2])),
  () => z.iso.date(),
  () => z.iso.datetime(pick([{}, { offset: true }, { local: true }, { precision: 3 }])),
];

function shapeOf(depth) {
  const member = () => {
    if (random() < 0.1) return z.int().default(7);
    const schema = schemaOf(depth - 1);
    return pick([
      schema,
      schema,
      schema,
      schema.optional(),
      schema.nullable(),
      schema.nullish().describe("Well?"),
    ]);
  };
  return Object.fromEntries(Array.from({ length: pick([1, 2, 3]) }, () => [pick(NAMES), member()]));
}

function schemaOf(depth) {
  const kind = depth === 0 ? "plain" : pick(["plain", "plain", "object", "list", "union"]);
  if (kind === "object")
    return z.strictObject({ ...shapeOf(depth), ...(random() < 0.3 && { version: z.literal("v1") }) });
  if (kind === "list")
    return z
      .array(schemaOf(depth - 1))
      .min(pick([0, 1]))
      .max(2);
  if (kind === "plain") return pick(PLAIN)();
  return z.discriminatedUnion(
    "type",
    ["card", "cash"].map((tag) => z.strictObject({ ...shapeOf(depth), type: z.literal(tag) })),
  );
}

/** A value of the field's type, which may well break its rules. */
function guess({ type, format, multiple, choices = [] }) {
  const values = choices.map(({ value }) => value);
  if (multiple) return [pick(values), pick(values)];
  if (values.length > 0) return pick(values);
  if (format === "email") return pick(["ana@example.org", "zoé@example.org", "nobody"]);
  const byType = {
    integer: [0, 1, 2, 2, 7],
    number: [0, 0.5, 1.5, 1.25, 3],
    string: ["x", "hello"],
    date: ["2026-10-25"],
  };
  return pick(byType[type] ?? ["2026-10-25 02:30:00", "2026-12-31 23:45:00"]);
}

function nextReply({ prompt, actions, fields }) {
  if (prompt === "summary") return "yes";
  const action = random() < 0.2 && pick(actions.filter((name) => name === "skip" || name === "back"));
  if (action) return { action };
  const given = fields.filter(({ asked }) => asked || random() < 0.15);
  return { values: Object.fromEntries(given.map((field) => [field.name, guess(field)])) };
}

test("every accepted content passes schema.parse, also where askback saw only the JSON Schema", async () => {
  const count = Number(process.env.SCHEMAS ?? 100);
  for (let index = 0; index < count; index++) {
    const zod = random() < 0.8 ? z.strictObject(shapeOf(3)) : schemaOf(2);
    const json = JSON.stringify(z.toJSONSchema(zod, { io: "input" }));
    let { chat, turn } = await play({ schema: index % 2 ? zod : JSON.parse(json), confirm: index % 3 === 0 });
    for (let replies = 0; turn.state !== "done" && replies < 400; replies++)
      turn = await chat.reply(nextReply(turn));
    const story = `${json}\n${chat
      .transcript()
      .slice(-12)
      .map(({ text }) => text)
      .join("\n")}`;
    assert.equal(turn.outcome, "completed", story);
    const { action, content } = await chat.result;
    assert.deepEqual([action, zod.safeParse(content).error?.issues], ["accept", undefined], story);
    chat.dispose();
  }
});
