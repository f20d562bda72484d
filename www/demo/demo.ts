import type { Turn } from "../entries/index.js";
import { h, languageOf, set } from "../widget/dom.js";
import type {} from "../widget/index.js";
import { EXAMPLES, type Example, PAGES } from "./examples.js";

/** The example that the address names, or else any; in the language that the browser likes best. */
function chosenExample(): Example {
  const named = EXAMPLES.filter(({ id }) => id === location.hash.slice(1));
  const candidates = named.length ? named : EXAMPLES;
  const liked = navigator.languages.flatMap((tag) =>
    candidates.filter(({ lang }) => lang === languageOf(tag)),
  );
  return liked[0] ?? named[0] ?? EXAMPLES[0];
}

/** Shows the output, or until then each field with its type and the value so far. */
function showResult(turn?: Turn): void {
  const fields = turn?.summary?.rows ?? turn?.fields ?? [];
  const entries = turn?.output
    ? Object.entries(turn.output)
    : fields.map(({ name, value, sensitive, display }) => [name, sensitive ? display : value] as const);
  const lines = entries.flatMap(([name, value], index) => {
    const field = fields.find((candidate) => candidate.name === name);
    return [
      `  ${JSON.stringify(name)}: `,
      h("span", { class: value == null ? "empty" : typeof value }, JSON.stringify(value ?? null)),
      index < entries.length - 1 ? "," : "",
      h("i", { "data-type": field && `${field.format ?? field.type}${field.multiple ? "[]" : ""}` }),
      "\n",
    ];
  });
  const { calls } = PAGES[chosenExample().lang];
  document.querySelector("#values")?.replaceChildren("{\n", ...lines, "}");
  document.querySelector("#calls")?.replaceChildren(`${calls}${turn?.modelCalls ?? 0}`);
}

function showExample(): void {
  const example = chosenExample();
  const texts: Record<string, string> = { ...PAGES[example.lang], ...example };
  document.documentElement.lang = example.lang;
  for (const element of document.querySelectorAll<HTMLElement>("[data-text]")) {
    element.textContent = texts[element.dataset.text ?? ""] ?? "";
  }
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    set(link, { "aria-current": link.hash === `#${example.id}` && "page" });
  }
  // On a phone the examples are one row, which scrolls sideways.
  const current = document.querySelector<HTMLElement>("[aria-current]");
  document.querySelector("nav")?.scrollTo({ left: (current?.offsetLeft ?? 0) - innerWidth / 3 });
  scrollTo({ top: 0 });
  const chat = document.querySelector("askback-chat");
  if (chat) set(chat, { endpoint: location.origin, "flow-id": example.id, heading: example.heading });
  showResult();
}

document.addEventListener("askback-turn", ({ detail }) => showResult(detail));
addEventListener("hashchange", showExample);
showExample();
