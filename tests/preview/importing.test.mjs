import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { importFile, openPreview, order } from "./page.mjs";

const FORMATS = [
  ["signup.schema.json", "A JSON Schema. Steps: 1. Fields: 4.", "attachments", "e-mail address"],
  [
    "openai-tool.json",
    "A tool definition. Steps: 1. Fields: 3.",
    "Everything was carried over.",
    "frame size",
  ],
  ["mcp-tools.json", "A tool definition. Steps: 1. Fields: 1.", "also has: quote_postage", "tracking number"],
  ["library.openapi.yaml", "An OpenAPI operation. Steps: 1. Fields: 3.", "X-Request-Id", "branch"],
  ["elicitation.json", "An MCP elicitation. Steps: 1. Fields: 3.", "maxItems", "When should we deploy"],
  [
    "repairs.jsonl",
    "An AgentArts or openJiuwen export. Steps: 2. Fields: 5.",
    "查询服务",
    "哪台家电需要修？",
  ],
];

const fileOf = (buffer) => ({ name: "flow.json", mimeType: "application/json", buffer });

test("each format is imported with its notes, and then runs", async (t) => {
  const { upload, sees, dialog, click, hears } = await openPreview(t);
  for (const [name, summary, note, question] of FORMATS) {
    await upload(importFile(name));
    await sees(summary, dialog);
    await sees(note, dialog);
    await click("Open as a new flow");
    await hears(question);
  }
});

test("a file dropped on the page gives its chosen part's fields to the open step", async (t) => {
  const { page, control, dialog, sees, click, flow } = await openPreview(t, { flow: order() });
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "tools.json"));
      return transfer;
    },
    readFileSync(importFile("mcp-tools.json"), "utf8"),
  );
  await page.dispatchEvent(".outline", "drop", { dataTransfer });
  await control("Part of the file", dialog).selectOption("quote_postage");
  await sees("multipleOf", dialog);
  await click("Add the fields to cup");
  assert.deepEqual(
    (await flow()).steps[0].fields.map(({ name }) => name),
    ["size", "drink", "weight_kg"],
  );
});

test("steps that are added to the open flow get ids of their own", async (t) => {
  const echo = { id: "echo", type: "say", inputs: { size: { ref: "cup.size" } }, text: "{{ size }}" };
  const { paste, click, flow } = await openPreview(t, { flow: order() });
  await paste(order({}, { steps: [echo] }));
  await click("Add to this flow");
  const { steps } = await flow();
  assert.deepEqual(
    [steps.map(({ id }) => id), steps[2].inputs.size.ref],
    [["cup", "cup_2", "echo"], "cup_2.size"],
  );
});

test("added steps keep their own tool, go before the end, and what is left out is said", async (t) => {
  const tool = (url) => ({ name: "book", url });
  const end = { id: "bye", type: "end" };
  const own = order({}, { tools: [tool("https://tea.example.org/")], steps: [end] });
  const { paste, click, flow, sees, dialog } = await openPreview(t, { flow: own });
  await paste({
    id: "taxi",
    public: true,
    timeZone: "Europe/Paris",
    tools: [tool("https://taxi.example.org/")],
    steps: [{ id: "call", type: "tool", tool: "book" }, end],
  });
  for (const remark of ["book is renamed book_2", "timeZone is left out", "bye is left out"])
    await sees(remark, dialog);
  assert.doesNotMatch(await dialog.innerText(), /Everything was carried over/);
  await click("Add to this flow");
  assert.deepEqual(await flow(), {
    ...own,
    public: true,
    tools: [...own.tools, { name: "book_2", url: "https://taxi.example.org/" }],
    steps: [own.steps[0], { id: "call", type: "tool", tool: "book_2" }, end],
  });
});

test("a bad file is told by its cause, and leaves the editor alone", async (t) => {
  const { upload, sees, dialog, click, flow } = await openPreview(t, { flow: order() });
  for (const [bytes, cause] of [
    [JSON.stringify(order()).slice(0, 60), "cut short"],
    ['{ "name": "a package" }', "not a flow"],
    [[0x89, 0x50, 0x4e, 0x47], "neither UTF-8 nor UTF-16"],
    [JSON.stringify(order({ maxRounds: 0 })), "steps[0].maxRounds"],
  ]) {
    await upload(fileOf(Buffer.from(bytes)));
    await sees(cause, dialog);
    await click("Close", dialog);
  }
  assert.deepEqual(await flow(), order());
});

test("a flow in UTF-16 with a BOM, CRLF and full-width commas loads", async (t) => {
  const { page, upload, click } = await openPreview(t);
  const text = JSON.stringify(
    order({ fields: [{ name: "size", label: "杯型", enum: "小杯，大杯" }] }),
    null,
    2,
  );
  await upload(fileOf(Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le")));
  await click("Open as a new flow");
  await page.locator("askback-chat [part~=suggestion]", { hasText: /^大杯$/ }).waitFor();
});

test("notes and refusals are in the interface's language", async (t) => {
  const file = (value) => fileOf(Buffer.from(typeof value === "string" ? value : JSON.stringify(value)));
  const properties = { city: { type: "string" }, photo: { type: "string", format: "binary" } };
  const files = [
    file({ properties, required: ["city", "photo"] }),
    file('{\n"properties": {'),
    file({ properties: { photo: properties.photo } }),
  ];
  for (const [locale, button, texts] of [
    [
      "fr",
      "Importer",
      [
        /Non repris, bien qu’obligatoire\s: c’est un fichier\./,
        /il s’arrête à la ligne 2,/,
        /Rien ne peut y être demandé\..*photo.*c’est un fichier/,
      ],
    ],
    [
      "zh",
      "导入",
      [/虽是必填项，但未导入：它是文件。/, /在第 2 行中断/, /没有可以询问的内容。.*photo.*它是文件/],
    ],
  ]) {
    const { click, dialog, sees } = await openPreview(t, { locale });
    await click(button);
    for (const [index, text] of texts.entries()) {
      await dialog.locator("input[type=file]").setInputFiles(files[index]);
      await sees(text, dialog);
    }
  }
});

test("questions that are imported or added go before the review", async (t) => {
  const closing = [
    { id: "check", type: "review" },
    { id: "bye", type: "end" },
  ];
  const { paste, click, flow } = await openPreview(t, { flow: order({}, { steps: closing }) });
  await paste(order());
  await click("Add to this flow");
  for (const type of ["Questioner", "Message"]) {
    await click("Add a step");
    await click(type);
  }
  assert.deepEqual(
    (await flow()).steps.map(({ id }) => id),
    ["cup", "cup_2", "ask", "check", "say", "bye"],
  );
});
