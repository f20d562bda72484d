import type { Turn } from "../entries/index.js";
import { h, set } from "../widget/dom.js";
import type {} from "../widget/index.js";
import { EXAMPLES, type Example } from "./examples.js";

const FIRST = "meeting-room";

const chosenId = (): string =>
  Object.hasOwn(EXAMPLES, location.hash.slice(1)) ? location.hash.slice(1) : FIRST;

/** Shows the output, or until then each field with its type and the value so far. */
function showResult(turn?: Turn): void {
  const entries = Object.entries(
    turn?.output ?? Object.fromEntries(turn?.fields.map(({ name, value }) => [name, value ?? null]) ?? []),
  );
  const lines = entries.flatMap(([name, value], index) => {
    const field = turn?.fields.find((candidate) => candidate.name === name);
    return [
      `  ${JSON.stringify(name)}: `,
      h("span", { class: value === null ? "empty" : typeof value }, JSON.stringify(value)),
      index < entries.length - 1 ? "," : "",
      h("i", { "data-type": field && `${field.format ?? field.type}${field.multiple ? "[]" : ""}` }),
      "\n",
    ];
  });
  document.querySelector("#values")?.replaceChildren("{\n", ...lines, "}");
  document.querySelector("#calls")?.replaceChildren(`${EXAMPLES[chosenId()]?.calls}${turn?.modelCalls ?? 0}`);
}

function showExample(): void {
  const id = chosenId();
  const example = EXAMPLES[id];
  const chat = document.querySelector("askback-chat");
  if (!example || !chat) return;
  document.documentElement.lang = example.lang;
  for (const element of document.querySelectorAll<HTMLElement>("[data-text]")) {
    element.textContent = example[element.dataset.text as keyof Example];
  }
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    set(link, { "aria-current": link.hash === `#${id}` && "page" });
  }
  set(chat, { endpoint: location.origin, "flow-id": id, heading: example.heading });
  showResult();
}

document.addEventListener("askback-turn", ({ detail }) => showResult(detail));
addEventListener("hashchange", showExample);
showExample();
