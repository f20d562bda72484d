// The flows of docs/recipes.md hold the conversations that it shows.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { NOW } from "./support.mjs";

const page = readFileSync(new URL("../../docs/recipes.md", import.meta.url), "utf8");

for (const recipe of page.split("\n## ").slice(1)) {
  const block = (kind) => recipe.split(`\`\`\`${kind}\n`)[1].split("\n```")[0];
  test(recipe.split("\n")[0], async () => {
    const lines = block("text").split(/\n(?!\| )/);
    const marked = (mark) => lines.filter((line) => line[0] === mark).map((line) => line.slice(2));
    const toolReplies = marked("@");
    async function perform({ call }) {
      const [, tool, body] = toolReplies.shift().match(/(\S+) (.*)/);
      assert.equal(call.tool, tool);
      return { type: "toolReplied", status: 200, body: JSON.parse(body) };
    }
    const chat = await createConversation({ flow: block("json"), now: NOW, perform, hasModel: false });
    const shown = ({ messages }) => messages.map((text) => `< ${text.replaceAll("\n", "\n| ")}`);
    let turn = await chat.start();
    const held = shown(turn);
    for (const reply of marked(">")) {
      turn = await chat.reply(reply);
      held.push(`> ${reply}`, ...shown(turn));
    }
    assert.deepEqual(
      held,
      lines.filter((line) => /^[<>]/.test(line)),
    );
    assert.deepEqual([turn.state, toolReplies], ["done", []]);
    for (const output of marked("="))
      assert.deepEqual(turn.output, { ...turn.output, ...JSON.parse(output) });
  });
}
