// Deleting results: the ones that are ticked, or all that the filter shows.
import { element, fill } from "./dom.js";
import { count, t } from "./words/index.js";

/**
 * Fills `bar` with buttons that ask before they act. The first and Cancel share an id, so the focus stays with them.
 * @param {HTMLElement} bar
 * @param {string} id
 * @param {{ label: string, question: string, erase: () => unknown }[]} choices
 * @param {string} [note]
 */
export function offerDeletion(bar, id, choices, note) {
  const described = { "aria-describedby": `${id}-question` };
  /** @type {(choice: typeof choices[number]) => void} */
  function confirm({ question, erase }) {
    fill(
      bar,
      element("p", { id: `${id}-question` }, question),
      element("button", { class: "danger", ...described, click: erase }, t("delete")),
      element(
        "button",
        { id, ...described, click: () => offerDeletion(bar, id, choices, note) },
        t("cancel"),
      ),
    );
    document.getElementById(id)?.focus();
  }
  fill(
    bar,
    note && element("p", {}, note),
    choices.map((choice, index) =>
      element("button", { id: index === 0 && id, class: "bad", click: () => confirm(choice) }, choice.label),
    ),
  );
}

/**
 * @param {HTMLElement} bar
 * @param {string[]} ticked
 * @param {(ids: string[]) => unknown} erase
 * @param {(() => unknown) | false} eraseAll It is offered if there are more results than those ticked.
 */
export function offerBulkDeletion(bar, ticked, erase, eraseAll) {
  // Buttons that look the same would otherwise keep their old listeners.
  fill(bar);
  if (!ticked.length) return;
  const choices = [
    {
      label: t("deleteTicked"),
      question: t("deleteTickedQuestion", count(ticked.length)),
      erase: () => erase(ticked),
    },
  ];
  if (eraseAll) choices.push({ label: t("deleteAll"), question: t("deleteAllQuestion"), erase: eraseAll });
  offerDeletion(bar, "bulk-deletion", choices, t("ticked", count(ticked.length)));
}
