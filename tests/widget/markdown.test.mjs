import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "./visit.mjs";

const a = (href, label = href) =>
  `<a href="${href}" target="_blank" rel="noopener noreferrer nofollow">${label}</a>`;

const CASES = [
  [
    "**bold**, *slanted*, _too_ and `a*b*c`",
    "<p><strong>bold</strong>, <em>slanted</em>, <em>too</em> and <code>a*b*c</code></p>",
  ],
  ["***both*** **a** **b**", "<p><em><strong>both</strong></em> <strong>a</strong> <strong>b</strong></p>"],
  ["snake_case_name, 2 * 3 * 4, \\*plain\\*", "<p>snake_case_name, 2 * 3 * 4, *plain*</p>"],
  ["one\r\ntwo\n\nthree", "<p>one\ntwo</p><p>three</p>"],
  ["## Title\ntext\n\n---", "<p><strong>Title</strong></p><p>text</p><hr>"],
  [
    "List:\n- a\n  - b\n- c",
    "<p>List:</p><ul><li><p>a</p><ul><li><p>b</p></li></ul></li><li><p>c</p></li></ul>",
  ],
  ["3. a\n\n4. b\n\nend", '<ol start="3"><li><p>a</p></li><li><p>b</p></li></ol><p>end</p>'],
  ["> a\n> b", "<blockquote><p>a\nb</p></blockquote>"],
  ["```js\n**a** <b>\n```\nend", "<pre><code>**a** &lt;b&gt;</code></pre><p>end</p>"],
  ["```\nnever closed", "<pre><code>never closed</code></pre>"],
  [
    "| a | b |\n|---|:-:|\n| 1 | 2 |",
    '<div class="table" tabindex="0"><table><tr><th>a</th><th>b</th></tr><tr><td>1</td><td>2</td></tr></table></div>',
  ],
  ["[page](https://example.org/a_(b))", `<p>${a("https://example.org/a_(b)", "page")}</p>`],
  ["[mail](mailto:desk@example.org)", `<p>${a("mailto:desk@example.org", "mail")}</p>`],
  ["见 http://example.org/a_b_c。", `<p>见 ${a("http://example.org/a_b_c")}。</p>`],
  ["![photo](https://example.org/a.png)", `<p>${a("https://example.org/a.png", "photo")}</p>`],
  ["[x](javascript:alert(1))", "<p><span>x</span></p>"],
  ["[x](data:text/html,a) [y](//example.org) [z](/a)", "<p><span>x</span> <span>y</span> <span>z</span></p>"],
  ["<img src=x onerror=alert(1)>", "<p>&lt;img src=x onerror=alert(1)&gt;</p>"],
];

/** The HTML of each text, shown as an agent's answer by a chat that says nothing else. */
async function rendered(t, texts) {
  const script = `const turn = { id: "1", state: "done", locale: "en", messages: [], fields: [], actions: [], suggestions: [], values: {} };
    const transcript = () => ${JSON.stringify(texts)}.map((text) => ({ role: "assistant", text, markdown: true }));
    chat.connect = async () => ({ start: async () => turn, transcript, dispose() {} });`;
  const chat = await visit(t, { attributes: 'inline persist="none"', script });
  await chat.part("ending").waitFor();
  return chat.part("message").evaluateAll((nodes) => nodes.map((node) => node.innerHTML));
}

test("an agent's Markdown becomes nodes, with only safe links", async (t) => {
  const html = await rendered(
    t,
    CASES.map(([text]) => text),
  );
  assert.deepEqual(
    CASES.map(([text], index) => [text, html[index]]),
    CASES,
  );
});

test("an answer that nests or opens marks without end is still shown", async (t) => {
  const texts = [">", "- ", "[", "[a](", "**a ", "_a ", "*a_", "`"].map(
    (mark) => `${mark.repeat(5000)}\nthe end`,
  );
  for (const html of await rendered(t, texts)) assert.match(html, /end/);
});
