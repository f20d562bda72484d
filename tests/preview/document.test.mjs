// The preview's changes to a flow's JSON, case by case. They need no browser.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: ${NAME} is how a flow names a variable.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { root } from "../../scripts/shell.mjs";

const modules = [
  "appending",
  "jinja",
  "locales",
  "notation",
  "origins",
  "changes",
  "merging",
  "secrets",
  "uses",
];
const { outputFiles } = await build({
  stdin: {
    contents: modules.map((name) => `export * from "./${name}.js";`).join("\n"),
    resolveDir: join(root, "www/preview/document"),
  },
  bundle: true,
  format: "esm",
  write: false,
});
const document = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

test("a variable is renamed in every tag, and nothing else is", () => {
  for (const [before, after] of [
    ["{% if n > 1 %}{{ n }}{% elif not n %}{% endif %}", "{% if X > 1 %}{{ X }}{% elif not X %}{% endif %}"],
    ["{{- a ~ n[0] ~ (n|length) -}}", "{{- a ~ X[0] ~ (X|length) -}}"],
    ["{% for i in n %}\n{{ i.n }}{% endfor %}", "{% for i in X %}\n{{ i.n }}{% endfor %}"],
    ["{{ a|default(n) }} {{ f(n=n) }} {{ f(n == 1) }}", "{{ a|default(X) }} {{ f(n=X) }} {{ f(X == 1) }}"],
    ["{{ 'n }}' ~ n }}", "{{ 'n }}' ~ X }}"],
    ['n {{ "n" }} {{ nn }} {{ a|n }} {{ a is not n }} {# {{ n }} #} {% raw %}{{ n }}{% endraw %}'],
  ]) {
    assert.equal(document.withVariableRenamed(before, "n", "X"), after ?? before);
  }
});

test("a value is read in its field's type", () => {
  const rooms = { enum: [{ value: "suite", label: { en: "Junior Suite" }, synonyms: ["big"] }, "5", "a, b"] };
  for (const [field, typed, value] of [
    [{ type: "boolean" }, "Yes", true],
    [{ type: "boolean" }, "否", false],
    [{}, "12", "12"],
    [{ type: "number" }, "1,5", 1.5],
    [{ type: "time" }, "9:30", "09:30:00"],
    [{ type: "datetime" }, "2026-03-09T14:30", "2026-03-09 14:30:00"],
    [rooms, "junior suite", "suite"],
    [{ ...rooms, multiple: true }, "Big，5, ", ["suite", "5"]],
    [{ ...rooms, multiple: true }, '["a, b"]', ["a, b"]],
    [{ type: "integer", enum: "1, 2", multiple: true }, "1、2", [1, 2]],
  ]) {
    const { read, show } = document.fieldNotation(field);
    assert.deepEqual([read(typed), read(show(value))], [value, value], typed);
  }
});

test("a key is found in an address, unless it is a variable", () => {
  const isFound = (url) => document.writtenKeysIn({ tools: [{ url }] }).length > 0;
  const written = ["?apiKey=abc", "?a=1&access_token=abc", "hooks/T01/x9Kd82hfLq03mZp7Tt", "${BASE}?sig=abc"];
  const harmless = ["?key=${KEY}&lang=fr", "hooks/${HOOK_TOKEN_2026_PRODUCTION}", "v2/reservations/{id}"];
  assert.deepEqual(
    [...written, ...harmless].filter((end) => isFound(`https://example.org/${end}`)),
    written,
  );
  assert.deepEqual(
    ["me:abc", "${USER}:${PASSWORD}"].map((user) => isFound(`https://${user}@example.org`)),
    [true, false],
  );
  const webhook = { url: "https://example.org", secret: "whsec_abc" };
  assert.deepEqual(document.writtenKeysIn({ results: { webhook } }), [["results", "webhook", "secret"]]);
});

test("an edit is made in a list that has changed since, unless both changed one thing", () => {
  // A step is its id, then its note.
  const text = (steps) =>
    JSON.stringify({ steps: steps.split(" ").map(([id, description]) => ({ id, description })) });
  for (const [now, from, to, expected] of [
    ["a b1", "a b", "a2 b", "a2 b1"],
    ["b a", "a b", "a1 b", "b a1"],
    ["a x z", "a z", "a1 y z", "a1 x y z"],
    ["a1 b c", "a b c", "c a", "c a1"],
    ["a1 b", "a b", "a2 b"],
    ["a1 b", "a b", "b"],
    ["a x1", "a", "a x2"],
    ["b a c", "a b c", "a c b"],
  ]) {
    const merged = document.withChange(text(now), text(from), text(to));
    assert.deepEqual(merged && JSON.parse(merged), expected && JSON.parse(text(expected)), `${now} / ${to}`);
  }
});

test("a repeat's renamed output is followed into its results", () => {
  const flow = (name) => ({
    steps: [
      { id: "each", type: "repeat", outputs: { [name]: { ref: "child.age" } } },
      { id: "tell", type: "say", inputs: { first: { ref: `each.results.0.${name}` } } },
      { id: "again", type: "repeat", over: "each.results", until: { ref: `again.item.${name}` } },
    ],
  });
  assert.deepEqual(
    document.withEntryRenamed(flow("age"), ["steps", 0, "outputs"], "age", "years"),
    flow("years"),
  );
});

test("a deleted tool leaves its agents", () => {
  const flow = (...names) => ({
    tools: names.map((name) => ({ name })),
    steps: [{ type: "agent", tools: names }],
  });
  assert.deepEqual(document.withoutTool(flow("a", "b"), ["tools", 0]), flow("b"));
});

test("added steps get their own memory, take the flow's language, and open no closed agent", () => {
  const remember = (name) => ({ id: "keep", type: "set", memory: { [name]: { ref: `memory.${name}` } } });
  const own = { locale: "fr", memory: { n: {} }, steps: [{ id: "helper", type: "agent" }] };
  const hello = { id: "hello", type: "say", text: { en: "Hello", fr: "Bonjour" } };
  const other = { locales: ["en", "fr"], public: true, memory: { n: {} }, steps: [remember("n"), hello] };
  const { flow, remarks } = document.withStepsAdded(own, other);
  assert.deepEqual(flow, {
    locale: "fr",
    memory: { n: {}, n_2: {} },
    steps: [...own.steps, remember("n_2"), { ...hello, text: "Bonjour" }],
  });
  assert.deepEqual(
    remarks.map(({ kind }) => kind),
    ["renamed", "settingLeft", "staysClosed"],
  );
});

test("added fields that are renamed still name each other", () => {
  const fields = (name) => [
    { name },
    { name: "to", min: { field: name }, when: { field: name, op: "empty" } },
  ];
  const asking = (fields) => ({ steps: [{ id: "ask", type: "questioner", fields }] });
  const { flow } = document.withFieldsAdded(asking([{ name: "from" }]), asking(fields("from")), ["steps", 0]);
  assert.deepEqual(flow, asking([{ name: "from" }, ...fields("from_2")]));
});

test("added questions go before the flow's review, and what acts on them waits for it", () => {
  const steps = (...ids) => ({ steps: ids.map((id) => ({ id, type: id.replace(/\d/, "") })) });
  const ids = (own, other) =>
    document
      .withStepsAdded(own, other)
      .flow.steps.map(({ id }) => id)
      .join(" ");
  const own = steps("questioner1", "review1", "tool1", "end1");
  assert.equal(
    ids(own, steps("say2", "questioner2", "review2", "tool2", "end2")),
    "questioner1 say2 questioner2 review1 tool1 tool2 end1",
  );
  assert.equal(
    ids(steps("questioner1", "review1", "questioner3"), steps("questioner2")),
    "questioner1 review1 questioner3 questioner2",
  );
  assert.equal(
    ids(steps("questioner1", "end1"), steps("questioner2", "review2")),
    "questioner1 questioner2 review2 end1",
  );
});

test("a choice is followed into its uses when it is replaced, and not when others come, go or move", () => {
  const flow = (choices, small) => ({
    steps: [
      {
        id: "cup",
        type: "questioner",
        fields: [
          { name: "size", enum: choices, default: small },
          { name: "lid", when: { field: "size", op: "in", value: [small, "l"] } },
        ],
        examples: [{ values: { size: small, lid: "s" } }],
      },
      { id: "keep", type: "set", memory: { size: { ref: "cup.size" } } },
      { id: "again", type: "repeat", until: { ref: "memory.size", op: "==", value: small } },
      { id: "pick", type: "branch", cases: [{ when: { ref: "cup.lid", op: "==", value: "s" } }] },
    ],
  });
  for (const [choices, small] of [
    [["xs", "l"], "xs"],
    [[{ value: "xs", label: "Tiny" }, "l"], "xs"],
    [["xs", "s", "l"], "s"],
    [["l", "s"], "s"],
    [["l"], "s"],
    [["l", "l"], "s"],
  ]) {
    assert.deepEqual(
      document.withChoices(flow("s, l", "s"), ["steps", 0, "fields", 0], choices),
      flow(choices, small),
    );
  }
});

test("a site's address gives its origins, however it is typed", () => {
  for (const [typed, origins] of [
    [" Example.org/contact?a=1 ", "https://example.org https://www.example.org"],
    ["http://www.example.co.uk:8080/", "http://www.example.co.uk:8080 http://example.co.uk:8080"],
    ["café.fr", "https://xn--caf-dma.fr https://www.xn--caf-dma.fr"],
    ["localhost:3000", "http://localhost:3000"],
    ["http://192.0.2.7", "http://192.0.2.7"],
    ["my site", ""],
    ["shop", ""],
    ["jo@example.org", ""],
    ["ftp://example.org", ""],
    ["", ""],
  ]) {
    assert.equal(document.originsOfSite(typed).join(" "), origins, typed);
  }
});

test("a change is placed by the names of its step and field, wherever those have moved", () => {
  const ask = (label) => ({ id: "ask", fields: [{ name: "size", label }] });
  const changes = document.changesBetween(
    { steps: [ask("size"), { id: "bye" }] },
    { steps: [{ id: "hi" }, ask("cup")] },
  );
  assert.deepEqual(changes, [
    { place: [{ name: "hi" }], before: undefined, after: { id: "hi" } },
    { place: [{ name: "ask" }, { name: "size" }, { key: "label" }], before: "size", after: "cup" },
    { place: [{ name: "bye" }], before: { id: "bye" }, after: undefined },
  ]);
});

test("a renamed step is followed into expressions, but not into their strings", () => {
  const flow = (id) => ({
    steps: [{ id }, { inputs: { total: { expr: `(${id}.cups * 1.5) ~ "cup.cups" ~ cups.cup.n` } } }],
  });
  assert.deepEqual(document.withStepRenamed(flow("cup"), ["steps", 0], "tea"), flow("tea"));
});

test("a renamed step is followed into the templates of its mails", () => {
  const flow = (id) => ({
    results: {
      email: {
        subject: { en: `{{ ${id}.urgency }} at ask.urgency` },
        confirmation: {
          to: { ref: `${id}.email` },
          subject: "Thanks",
          text: `{% if ${id}.n > 1 %}{{ 'ask.n' }}{% endif %}`,
        },
      },
    },
    steps: [{ id }],
  });
  assert.deepEqual(document.withStepRenamed(flow("ask"), ["steps", 0], "quote"), flow("quote"));
});
