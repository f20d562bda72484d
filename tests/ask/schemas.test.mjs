// What each kind of schema asks, and the content that comes back.
import assert from "node:assert/strict";
import { test } from "node:test";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import * as v from "valibot";
import { z } from "zod";
import { asked, play } from "./support.mjs";

/** The schema itself, and its JSON Schema with no validator behind it. */
const bothForms = (schema) => [schema, JSON.parse(JSON.stringify(z.toJSONSchema(schema, { io: "input" })))];

async function assertContent(zod, replies, expected) {
  for (const schema of bothForms(zod)) {
    const { result, said } = await play({ schema }, ...replies);
    assert.deepEqual(result, { action: "accept", content: expected }, said);
  }
}

test("nested objects, optionals, nullables, defaults and literals keep their shape", () =>
  assertContent(
    z.object({
      kind: z.literal("order"),
      contact: z.object({ email: z.email(), backup: z.object({ site: z.url() }).optional() }),
      floor: z.int().nullable(),
      copies: z.int().default(2),
      note: z.string().optional(),
    }),
    ["ana@example.org", "skip"],
    { kind: "order", contact: { email: "ana@example.org" }, floor: null, copies: 2 },
  ));

test("an optional object is completed once a part of it is given", () =>
  assertContent(
    z.object({ gift: z.boolean(), card: z.object({ email: z.email(), copies: z.int() }).optional() }),
    [{ values: { gift: true, card_copies: 3 } }, "ana@example.org"],
    { gift: true, card: { email: "ana@example.org", copies: 3 } },
  ));

test("an optional property with a question is asked, and may be skipped", async () => {
  const schema = z.object({ seats: z.int(), floor: z.int().optional().describe("Which floor?") });
  await assertContent(schema, ["4", "2"], { seats: 4, floor: 2 });
  await assertContent(schema, ["4", "skip"], { seats: 4 });
});

test("lists of plain values, of objects and of lists", async () => {
  await assertContent(
    z.object({ invitees: z.array(z.email()).min(1) }),
    ["2", "a@example.org", "b@example.org"],
    {
      invitees: ["a@example.org", "b@example.org"],
    },
  );
  const rooms = z.array(z.object({ quiet: z.boolean(), beds: z.array(z.int()) }));
  await assertContent(z.object({ rooms }), ["2", "yes", "1", "90", "no", "2", "140", "160"], {
    rooms: [
      { quiet: true, beds: [90] },
      { quiet: false, beds: [140, 160] },
    ],
  });
  await assertContent(z.array(z.array(z.int())), ["2", "1", "7", "0"], [[7], []]);
});

test("a list of choices is one question, within its counts", async () => {
  const days = z.array(z.enum(["red", "green", "blue"]));
  await assertContent(z.object({ days }), ["skip"], { days: [] });
  const { said, content } = await play({ schema: z.object({ colours: days.min(2) }) }, "red", "red and blue");
  assert.match(said, /at least 2/);
  assert.deepEqual(content, { colours: ["red", "blue"] });
});

test("an item that must be unique is asked again", async () => {
  const schema = { type: "array", items: { type: "integer" }, uniqueItems: true };
  const { said, content } = await play({ schema }, "2", "5", "5", "6");
  assert.match(said, /already/);
  assert.deepEqual(content, [5, 6]);
});

test("a discriminated union asks for one variant", async () => {
  const delivery = z.discriminatedUnion("by", [
    z.object({ by: z.literal("post"), parcels: z.array(z.int()), express: z.boolean() }),
    z.object({ by: z.literal("mail"), to: z.email(), express: z.literal("always") }),
  ]);
  await assertContent(delivery, ["mail", "a@example.org"], {
    by: "mail",
    to: "a@example.org",
    express: "always",
  });
  await assertContent(z.object({ delivery }), ["post", "1", "no", "12"], {
    delivery: { by: "post", parcels: [12], express: false },
  });
});

test("a bare enum is asked with the message", async () => {
  await assertContent(z.enum(["pro", "team"]), ["team"], "team");
  const { turn } = await play({ message: "Which plan?", schema: z.enum(["pro", "team"]) });
  assert.deepEqual(turn.messages, ["Which plan?"]);
});

test("a literal true is consent, which the user has to give", async () => {
  const schema = z.object({ terms: z.literal(true) });
  assert.equal((await play({ schema }, "no")).result, undefined);
  await assertContent(schema, ["yes"], { terms: true });
});

test("exclusive bounds and multipleOf are refused at once, with their reason", async () => {
  const zod = z.object({ price: z.number().positive().lt(10).multipleOf(0.05), gift: z.boolean() });
  for (const schema of bothForms(zod)) {
    for (const [reply, reason] of [
      ["0", /more than 0/],
      ["10", /less than 10/],
      ["1.12", /multiple of 0.05/],
    ]) {
      const { turn } = await play({ schema }, reply);
      assert.deepEqual([asked(turn), turn.values, turn.messages.length], ["price", {}, 2]);
      assert.match(turn.messages[0], reason);
      assert.equal(turn.fields[0].error, turn.messages[0]);
    }
  }
  await assertContent(zod, ["0", "1.15", "no"], { price: 1.15, gift: false });
});

test("a datetime is written as its schema wants it, at the offset of its own day", async () => {
  for (const [options, expected] of [
    [{ offset: true }, "2026-07-01T15:00:00+02:00"],
    [{}, "2026-07-01T13:00:00Z"],
    [{ precision: 3 }, "2026-07-01T13:00:00.000Z"],
  ]) {
    await assertContent(z.object({ at: z.iso.datetime(options) }), ["1 July at 3 pm"], { at: expected });
  }
  await assertContent(z.iso.time(), ["3 pm"], "15:00:00");
  await assertContent(z.iso.datetime({ local: true }), ["tomorrow at 3 pm"], "2026-03-12T14:00:00Z");
  await assertContent(z.iso.date(), ["tomorrow"], "2026-03-12");
  const schema = { type: "string", format: "date-time" };
  const fixed = await play(
    { schema, now: "2026-03-11T09:00:00+08:00", timeZone: undefined },
    "tomorrow at 3 pm",
  );
  assert.equal(fixed.content, "2026-03-12T15:00:00+08:00");
});

test("a description is the question if it is one, and else follows it", async () => {
  const schema = z.object({
    sso: z.boolean().describe("Do you need single sign-on?"),
    seats: z.int().describe("One for each login."),
  });
  const { said } = await play({ schema }, "yes");
  assert.equal(said, "Tell me.\nDo you need single sign-on?\nPlease tell me: seats. One for each login.");
});

test("the content is the schema's output", async () => {
  const schema = z.object({ seats: z.int().transform((seats) => seats * 2) });
  assert.deepEqual((await play({ schema }, "4")).content, { seats: 8 });
});

test("Valibot and ArkType, with rules that JSON Schema lacks", async () => {
  const isEven = (seats) => seats % 2 === 0;
  const at = v.pipe(v.string(), v.isoDateTime());
  const valibot = toStandardJsonSchema(
    v.object({ seats: v.pipe(v.number(), v.check(isEven, "Pairs only.")), at }),
  );
  const first = await play({ schema: valibot }, "3", "tomorrow at 3 pm", "4");
  assert.match(first.said, /Pairs only/);
  assert.deepEqual(first.content, { seats: 4, at: "2026-03-12T15:00" });
  const ark = type({ seats: type("number.integer > 0").narrow(isEven), "note?": "string" });
  assert.deepEqual((await play({ schema: ark }, "3", "4")).content, { seats: 4 });
});

test("what cannot be asked is refused before any question, with its path", async () => {
  const node = z.object({
    get children() {
      return z.array(node);
    },
  });
  const property = (inner) => ({ properties: { outer: { properties: { inner } } } });
  for (const [schema, path, cause] of [
    [z.object({ a: z.object({ b: z.record(z.string(), z.string()) }) }), "a.b", /no named properties/],
    [z.object({ when: z.date().optional() }), "when", /no type that JSON can hold/],
    [z.object({ pair: z.tuple([z.int(), z.int()]) }), "pair", /tuple/],
    [z.object({ photo: z.file() }), "photo", /file/],
    [
      z.object({ either: z.union([z.object({ a: z.int() }), z.object({ b: z.int() })]) }),
      "either",
      /several shapes/,
    ],
    [z.record(z.string(), z.int()), undefined, /no named properties/],
    [node, "children", /contains itself/],
    [property({ type: "string", pattern: "^(?=.*\\d).+$" }), "outer.inner", /cannot check/],
    [property({ type: "integer", not: { const: 13 } }), "outer.inner", /cannot check/],
    [property({ $ref: "other.json" }), "outer.inner", /another file/],
    [{ type: "object", required: ["ghost"] }, "ghost", /no schema/],
    [{ description: "x".repeat(300_000) }, undefined, /256 KiB/],
    [v.object({}), undefined, /toStandardJsonSchema/],
    ["string", undefined, /JSON Schema object/],
  ]) {
    await assert.rejects(play({ schema }), { code: "invalid_schema", path, message: cause });
  }
});

test("its own sentences are in the page's language", async () => {
  const schema = z.object({ invités: z.array(z.int().multipleOf(2)) });
  assert.match((await play({ schema, locale: "fr-CA" }, "1", "3")).said, /[Cc]ombien.*multiple de 2/s);
  assert.match((await play({ schema, locale: "zh" }, "1", "3")).said, /2的倍数/);
  assert.match((await play({ schema, locale: "xx" })).said, /How many/);
});
