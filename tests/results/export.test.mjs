// The CSV: one language, no doubt about what a cell means, and nothing that a spreadsheet would change.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "csv-parse/sync";
import { API_KEY, serve } from "../support/server.mjs";
import {
  AN_IBAN,
  asking,
  desk,
  GUESTS,
  IBAN,
  intercept,
  listed,
  NOTE,
  SITE,
  sheet,
  UNLIMITED,
  visit,
} from "./support.mjs";

test("a spreadsheet opens the CSV in each language, and computes none of it", async (t) => {
  const fields = [
    { ...SITE, label: "地点" },
    { name: "change", label: "écart", type: "number" },
    { name: "card", label: "card", type: "integer" },
    { name: "day", label: "day", type: "date" },
    NOTE,
  ];
  const flow = desk(true, { locale: "zh", timeZone: "Asia/Shanghai", steps: [asking("q", fields)] });
  const server = await serve(t, [flow], { flags: UNLIMITED });
  const guarded = [
    '=1+1, "quoted"; 你好\nété',
    "@SUM(A1)",
    "+33 6 12 34 56 78",
    "-2+3",
    "＝1+1",
    "0612345678",
    "110101199003077777",
    "1/2",
    "12E3",
    "'tis",
  ];
  const values = { site: "lys", change: -1.5, card: 4111111111111111, day: "2031-05-06" };
  for (const note of [...guarded, "75002"]) await visit(server, [{ values }, note]);

  async function cells(query, delimiter) {
    const headers = { authorization: `Bearer ${API_KEY}` };
    const response = await fetch(`${server.url}${server.base}/results?format=csv${query}`, { headers });
    const bytes = Buffer.from(await response.arrayBuffer());
    assert.deepEqual([...bytes.subarray(0, 3)], [0xef, 0xbb, 0xbf]);
    return parse(bytes, { bom: true, delimiter, record_delimiter: "\r\n" });
  }
  const [head, ...lines] = await cells("", ",");
  assert.deepEqual(head.slice(0, 8), [
    "提交时间 (Asia/Shanghai)",
    "结果",
    "地点",
    "écart",
    "card",
    "day",
    "note",
    "备注",
  ]);
  assert.deepEqual(
    lines.map((line) => line[6]).sort(),
    [...guarded.map((note) => `'${note}`), "75002"].sort(),
  );
  assert.deepEqual(lines[0].slice(1, 6), ["已完成", "Lyon", "-1.5", "'4111111111111111", "2031-05-06"]);
  const [{ at }] = await listed(server);
  assert.equal(lines[0][0], new Date(at).toLocaleString("sv-SE", { timeZone: "Asia/Shanghai" }));
  assert.deepEqual((await cells("&locale=fr-FR", ";"))[1].slice(1, 4), ["Terminé", "Lyon", "-1,5"]);
});

test("a skipped item of a list leaves a gap, and alike labels are told apart", async (t) => {
  const name = { name: "name", label: "name", verbatim: true };
  const allergy = { name: "allergy", label: "allergy", verbatim: true, skippable: true };
  const steps = [
    asking("parent", [name]),
    { id: "each", type: "repeat", times: 3, steps: [asking("child", [name, allergy])] },
  ];
  const server = await serve(t, [desk(true, { steps })]);
  const skip = { action: "skip" };
  await visit(server, ["Sam", "Ada", skip, "Ben", "nuts\n3: eggs", "Cy", skip]);
  const [line] = await sheet(server);
  assert.deepEqual(
    [line["name (parent.name)"], line["name (child.name)"], line.allergy],
    ["Sam", "1: Ada\n2: Ben\n3: Cy", "1:\n2: nuts\n    3: eggs\n3:"],
  );
});

test("choices are in the reader's language, and two cannot pass for one", async (t) => {
  const choice = (value, en, fr) => ({ value, label: { en, fr } });
  const choices = [
    choice("t", "Tax", "Impôts"),
    choice("l", "Law", "Droit"),
    choice("b", "Tax, Law", "Impôts, Droit"),
  ];
  const fields = [
    { name: "topics", label: { en: "topics", fr: "sujets" }, enum: choices, multiple: true },
    { name: "urgent", label: "urgent", type: "boolean" },
  ];
  const server = await serve(t, [desk(true, { locales: ["en", "fr"], steps: [asking("q", fields)] })]);
  await visit(server, [{ values: { topics: ["t", "l"], urgent: true } }], { locale: "fr" });
  await visit(server, [{ values: { topics: ["b"], urgent: true } }]);
  const [one, two] = await sheet(server);
  assert.deepEqual(
    [one.topics, two.topics, two.urgent, two.Language],
    ['"Tax, Law"', "Tax, Law", one.urgent, "fr"],
  );
  assert.deepEqual(
    (await sheet(server, "locale=fr", ";")).map(({ sujets }) => sujets),
    ['"Impôts, Droit"', "Impôts, Droit"],
  );
  const rows = async (query) =>
    (await listed(server, query))[1].rows.map(({ label, display }) => `${label}: ${display}`)[0];
  assert.deepEqual([await rows(""), await rows("locale=en")], ["sujets: Impôts, Droit", "topics: Tax, Law"]);
});

test("sensitive values are masked unless they are asked for", async (t) => {
  const server = await serve(t, [desk(true, { steps: [asking("q", [IBAN, NOTE])] })]);
  await visit(server, [AN_IBAN, `again: ${AN_IBAN}`]);
  const [masked] = await sheet(server);
  assert.deepEqual([masked.IBAN, masked.note], ["••••", "again: ••••"]);
  assert.equal((await sheet(server, "includeSensitive=true"))[0].IBAN.replaceAll(" ", ""), AN_IBAN);
});

test("remarks, inputs, computed outputs, the zone and the source have columns", async (t) => {
  const flow = desk(true, {
    inputs: { product: {}, price: { default: 9.5 } },
    steps: [asking("q", [GUESTS])],
  });
  flow.steps.push({ id: "end", type: "end", outputs: { rate: { value: 42 }, party: { ref: "q.guests" } } });
  const server = await serve(t, [flow]);
  const source = {
    page: "https://me:pass@shop.example/tea?token=SECRET#SECRET",
    referrer: "https://search.example/find?q=SECRET",
    utm_source: "=news",
    utm_term: "x".repeat(900),
    other: "SECRET",
  };
  intercept(t, "results", (body) => Object.assign(body, { source }));
  const remark = "4 guests. We need wheelchair access.";
  await visit(server, [remark], { inputs: { product: "tea" }, timeZone: "Asia/Shanghai" });
  const [line] = await sheet(server);
  assert.deepEqual(
    ["Remarks", "product", "price", "Time zone of the answers", "Page", "Came from", "utm_source"].map(
      (heading) => line[heading],
    ),
    [remark, "tea", "9.5", "Asia/Shanghai", "https://shop.example/tea", "https://search.example", "'=news"],
  );
  assert.deepEqual([line.rate, line.party], ["42", undefined]);
  const [result] = await listed(server);
  assert.deepEqual([result.source.utm_term.length, JSON.stringify(result).includes("SECRET")], [500, false]);

  await server.crash([{ ...flow, inputs: {} }]);
  assert.equal((await sheet(server))[0]["Other answers"], "product: tea\nprice: 9.5");
});
