import { type Change, type Crumb, changesBetween } from "../document/changes.js";
import { asObject, asText, isObject, type Json, parsed } from "../document/json.js";
import { maybe, t } from "../words/index.js";

const SHOWN_CHANGES = 30;
const SHOWN_LETTERS = 240;

function crumbText(crumb: Crumb): string {
  return "name" in crumb ? crumb.name : (maybe(`key.${crumb.key}`) ?? maybe(crumb.key) ?? crumb.key);
}

/** A value in words. An added step or field is told by its question or its label. */
function inWords(value: Json | undefined): string {
  const { question, text, label } = asObject(value);
  const shown = question ?? text ?? label ?? value;
  if (Array.isArray(shown)) return shown.map(inWords).join(", ");
  if (isObject(shown)) return Object.values(shown).map(inWords).join(" · ");
  return typeof shown === "boolean" ? t(shown ? "yes" : "no") : asText(shown);
}

function brief(value: Json): string {
  const words = inWords(value);
  return words.length > SHOWN_LETTERS ? `${words.slice(0, SHOWN_LETTERS)}…` : words;
}

function Row({ place, before, after }: Change) {
  return (
    <li>
      <span class="label">{place.map(crumbText).join(" › ")}</span>
      {before !== undefined && <del>{brief(before)}</del>} {after !== undefined && <ins>{brief(after)}</ins>}
    </li>
  );
}

/** The changes from one text of a flow to another, for someone who does not read JSON. */
export function Changes({ from, to }: { from: string; to: string }) {
  if (parsed(to) === undefined) return <p class="hint">{t("brokenJson")}</p>;
  const changes = changesBetween(parsed(from), parsed(to));
  if (!changes.length) return <p class="hint">{t("noChanges")}</p>;
  return (
    <ul class="difference changes">
      {changes.slice(0, SHOWN_CHANGES).map((change, index) => (
        <Row key={index} {...change} />
      ))}
      {changes.length > SHOWN_CHANGES && (
        <li class="hint">{t("moreChanges", changes.length - SHOWN_CHANGES)}</li>
      )}
    </ul>
  );
}
