// The widget in languages that have no reader, and from right to left.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { transformSync } from "esbuild";
import { says } from "../support/mocks.mjs";
import { served } from "./served.mjs";
import { assertAccessible, PHONE, visit } from "./visit.mjs";

const survey = JSON.parse(readFileSync("examples/flows/survey.json", "utf8"));
const CODES = readdirSync("src/language").filter((name) => !name.includes("."));

async function wordsOf(code, file) {
  const { code: script } = transformSync(readFileSync(`src/language/${code}/${file}.ts`, "utf8"), {
    loader: "ts",
  });
  return (await import(`data:text/javascript,${encodeURIComponent(script)}`)).words;
}

test("every language has each of the widget's texts, with each value in it", async () => {
  /** Which of these values a text shows. */
  function shown(key, text) {
    const values = key === "listed" ? [["71", "93"]] : [71, 93];
    return ["71", "93"].filter((value) =>
      (typeof text === "function" ? text(...values) : text).includes(value),
    );
  }
  const outline = (words) =>
    Object.entries(words)
      .map(([key, text]) => `${key} ${typeof text} ${shown(key, text)}`)
      .sort();
  for (const file of ["widget", "launcher"]) {
    const english = outline(await wordsOf("en", file));
    for (const code of CODES)
      assert.deepEqual(outline(await wordsOf(code, file)), english, `${code}/${file}.ts`);
  }
});

const fields = [
  { name: "phone", label: "الهاتف", question: "ما رقم هاتفكم؟", format: "phone" },
  {
    name: "guests",
    label: "الضيوف",
    question: "كم عدد الضيوف؟ للاستفسار +44 20 7946 0958 شكرًا",
    type: "integer",
  },
];
const arabic = { id: "table", locale: "ar", steps: [{ id: "q", type: "questioner", confirm: true, fields }] };

test("in Arabic the panel mirrors, and a phone number in a sentence keeps its order", async (t) => {
  const chat = await visit(t, { flow: arabic, device: PHONE });
  await chat.type("+33 6 12 34 56 78");
  await chat.asked("كم عدد الضيوف");
  const left = async (part) => (await chat.part(part).last().boundingBox()).x;
  assert.ok((await left("user")) < (await left("assistant")), "the visitor's bubble is on the left");
  assert.ok((await left("send")) < (await left("input")));
  const places = await chat
    .part("assistant")
    .last()
    .evaluate((bubble) => {
      const texts = document.createTreeWalker(bubble, NodeFilter.SHOW_TEXT);
      while (texts.nextNode() && !texts.currentNode.data.includes("+44"));
      return ["+", "44", "20", "7946", "0958"].map((group) => {
        const [range, start] = [new Range(), texts.currentNode.data.indexOf(group)];
        range.setStart(texts.currentNode, start);
        range.setEnd(texts.currentNode, start + group.length);
        const { x, y } = range.getBoundingClientRect();
        return Math.round(y) * 10_000 + x;
      });
    });
  assert.deepEqual(
    places,
    places.toSorted((one, other) => one - other),
  );
  await chat.type("٤");
  await chat.part("summary").waitFor();
  await assertAccessible(chat);
  await chat.type("نعم");
  assert.equal((await chat.output()).guests, 4);
});

test("a visitor downloads the words of their own language alone", async (t) => {
  const chat = await visit(t, { flow: arabic });
  await chat.asked("ما رقم هاتفكم");
  const codes = chat.site.sent.flatMap(
    ({ path }) => /(?:words|widget|launcher)-([a-z]{2})-/.exec(path)?.[1] ?? [],
  );
  assert.deepEqual([...new Set(codes)], ["ar"]);
});

/** The survey's questions and its thanks, in one language. */
function textsIn(code) {
  const [score, service] = survey.steps[0].fields.map(({ question }) => question[code]);
  return { score, service, thanks: survey.steps.at(-1).text[code] };
}

async function storedIn(server) {
  const [{ locale, answers }] = (await server.call(`${server.base}/results`)).json.results;
  return { locale, ...answers.rating, ...answers.why };
}

test("the survey speaks every language", () => {
  assert.deepEqual(survey.locales.toSorted(), CODES.toSorted());
});

test("the survey in Spanish, where a model reads a sentence", async (t) => {
  const reading = says({ values: { score: 9 }, quotes: { score: "nueve" } });
  const { chat, server, llm } = await served(t, survey, [reading], { attributes: 'inline locale="es"' });
  await chat.type("pues yo les pondría un nueve, la verdad");
  await chat.asked(textsIn("es").service);
  await chat.page.getByRole("radio", { name: "4 estrellas" }).click();
  await chat.type("La comida, sin duda.");
  await chat.asked(textsIn("es").thanks);
  assert.match(llm.requests[0].text, /Spanish/);
  assert.deepEqual(await storedIn(server), {
    locale: "es",
    score: 9,
    service: 4,
    comment: "La comida, sin duda.",
  });
});

test("the survey in German, with no model", async (t) => {
  const { chat, server } = await served(t, survey, undefined, { attributes: 'inline locale="de"' });
  await chat.type("eher so mittel, ehrlich gesagt");
  await chat.page.getByRole("radio", { name: "6", exact: true }).last().click();
  await chat.asked(textsIn("de").service);
  await chat.page.getByRole("button", { name: "Überspringen" }).click();
  await chat.type("Es hat zu lange gedauert.");
  await chat.asked(textsIn("de").thanks);
  const { locale, score, comment } = await storedIn(server);
  assert.deepEqual([locale, score, comment], ["de", 6, "Es hat zu lange gedauert."]);
});

test("the survey in Arabic, by keyboard alone", async (t) => {
  const { chat, server } = await served(t, survey, undefined, { attributes: 'inline locale="ar"' });
  const { keyboard } = chat.page;
  async function tabTo(selector) {
    const hasFocus = () =>
      chat.host.evaluate((host, wanted) => host.shadowRoot.activeElement?.matches(wanted), selector);
    for (let presses = 0; !(await hasFocus()); presses++) {
      assert.ok(presses < 30, `Tab never reaches ${selector}`);
      await keyboard.press("Tab");
    }
  }
  await chat.asked(textsIn("ar").score);
  await tabTo('[role="radio"]');
  // The row is mirrored, so its numbers grow to the left.
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter"]) await keyboard.press(key);
  await chat.asked(textsIn("ar").service);
  for (const [text, said] of [
    ["٥", 2],
    ["الخدمة ممتازة", 3],
  ]) {
    await chat.part("typing").waitFor({ state: "hidden" });
    await tabTo('[part~="input"]');
    await keyboard.type(`${text}\n`);
    await chat
      .part("user")
      .nth(said - 1)
      .waitFor();
  }
  await chat.asked(textsIn("ar").thanks);
  assert.deepEqual(await storedIn(server), { locale: "ar", score: 3, service: 5, comment: "الخدمة ممتازة" });
});
