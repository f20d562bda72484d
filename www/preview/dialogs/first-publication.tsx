/** What a flow needs before it first goes live: a name, an address, and a place for its results. */

import { useState } from "preact/hooks";
import { at, flow } from "../document/editing.js";
import { fieldsOf } from "../document/fields.js";
import { asText, flowText, type Json, nameFrom } from "../document/json.js";
import { textIn, withTextIn } from "../document/locales.js";
import { locales } from "../document/selection.js";
import { NEW_FLOW_ID } from "../document/shelf.js";
import { runsOnServer, stepsOf } from "../document/steps.js";
import { submitting } from "../parts/requests.js";
import { Ticked, Typed } from "../parts/typed.js";
import { publicUrl, servedFlow, server, standing } from "../server/standing.js";
import { t } from "../words/index.js";

export interface Sending {
  isBusy: boolean;
  /** Publishes a text in place of a version, or as a new flow. */
  send(text: string, replaced: string | undefined): void;
}

function freeId(base: string): string {
  let id = base;
  for (let count = 2; servedFlow(id); count++) id = `${base}-${count}`;
  return id;
}

export function FirstPublication({ isBusy, send }: Sending) {
  const [first] = locales.value;
  const written = asText(at(["id"]));
  const [name, setName] = useState(asText(textIn(at(["name"]), first)));
  const [typedId, setTypedId] = useState<string>();
  const [keepsResults, setKeepsResults] = useState(true);
  const [isPublic, setPublic] = useState(false);
  const lacksResults = !at(["results"]);
  const collectsNothing =
    !runsOnServer(flow.value) && !stepsOf(flow.value).some(({ step }) => fieldsOf(step).length);
  const isClosed = at(["public"]) !== true && runsOnServer(flow.value);

  const onlyId = server.value?.flow;
  const id = onlyId ?? typedId ?? freeId((written === NEW_FLOW_ID && nameFrom(name, "-")) || written);
  const holder = servedFlow(id);
  const objection = !/^[\w-]{1,64}$/.test(id)
    ? t("addressLetters")
    : holder?.from === "file" && t("addressInFile");
  const publish = () => {
    const settings: Record<string, Json | undefined> = {
      id,
      name: withTextIn(at(["name"]), locales.value, first, name.trim() || undefined),
      ...(lacksResults && keepsResults && !onlyId && { results: true }),
      ...(isClosed && isPublic && { public: true }),
    };
    send(flowText({ ...flow.value, ...settings } as Json), holder?.version);
  };
  return (
    <form class="stack" onSubmit={submitting(publish)}>
      {standing.value?.live.from === "file" && <p class="warning">{t("heldInFile")}</p>}
      <Typed
        autofocus
        label={t("flowName")}
        hint={t("flowNameHint")}
        placeholder={t("flowNameExample")}
        value={name}
        onInput={setName}
      />
      {!onlyId && (
        <Typed
          code
          label={t("address")}
          hint={`${publicUrl.value}/f/${id}`}
          value={id}
          onInput={(typed) => setTypedId(typed.replace(/\s/g, "-"))}
        />
      )}
      {objection && <p class="fault">{objection}</p>}
      {holder && !objection && <p class="warning">{t("addressTaken", holder.name ?? holder.id)}</p>}
      {collectsNothing && <p class="warning">{t("collectsNothing")}</p>}
      {lacksResults && !onlyId && (
        <Ticked label={t("keepResults")} checked={keepsResults} onChange={setKeepsResults} />
      )}
      {isClosed && !onlyId && (
        <Ticked label={t("public")} hint={t("publicChoice")} checked={isPublic} onChange={setPublic} />
      )}
      <div class="buttons end">
        <button type="submit" class="button main" disabled={isBusy || Boolean(objection)}>
          {t(holder ? "replaceFlow" : "publishFlow")}
        </button>
      </div>
    </form>
  );
}
