import { Settings2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { languages } from "../../generated/languages.js";
import { at } from "../document/editing.js";
import { asObject } from "../document/json.js";
import { languageOf } from "../document/locales.js";
import { LITERAL, listOf, NEEDED_TEXT, TEXT } from "../document/notation.js";
import { shownLocale } from "../document/selection.js";
import { t } from "../words/index.js";
import { optional } from "./access.js";
import { Input } from "./controls.js";
import { Entries, Fold, List, Section } from "./groups.js";
import { FirstLocale, OtherLocales } from "./locales.js";
import { Place } from "./place.js";
import { Results } from "./results.js";
import { Tools } from "./tools.js";

/** The settings of the flow as a whole. */
export function FlowForm() {
  return (
    <>
      <Place path={[]} class="section">
        <h2>
          <span class="badge">
            <Settings2 size={15} aria-hidden />
          </span>
          {t("flowSettings")}
        </h2>
        <div class="columns">
          <Input code path={["id"]} label={t("flowId")} notation={NEEDED_TEXT} />
          <Input path={["name"]} label={t("title")} />
          <FirstLocale />
          <Input
            path={["timeZone"]}
            label={t("timeZone")}
            placeholder={t("visitorsZone")}
            offers={Intl.supportedValuesOf("timeZone")}
          />
        </div>
        <OtherLocales />
        <Input
          code
          path={["origins"]}
          label={t("origins")}
          notation={listOf(TEXT)}
          placeholder="https://www.example.org"
        />
        <Input path={["description"]} label={t("note")} />
      </Place>

      <Section title={t("flowInputs")} hint={t("flowInputsHint")}>
        <Declarations section="inputs" add={t("addInput")} />
      </Section>
      <Section title={t("memory")} hint={t("memoryHint")}>
        <Declarations section="memory" add={t("addValue")} />
      </Section>

      <Section title={t("faq")} hint={t("faqHint")}>
        <Faq />
        <Input {...optional(["handoff"], "text")} label={t("handoff")} hint={t("handoffHint")} />
      </Section>
      <Tools />
      <Results />
      <Section title={t("wording")}>
        <Messages />
      </Section>
    </>
  );
}

/** A box for each built-in text, which shows that text until it is replaced. */
function Messages() {
  const [builtIn, setBuiltIn] = useState<Record<string, string>>({});
  const code = languageOf(shownLocale.value);
  useEffect(() => {
    void (languages.get(code) ?? languages.get("en"))?.().then(({ messages }) =>
      setBuiltIn(Object.fromEntries(messages.split("\n").map((line) => line.split(" = ", 2)))),
    );
  }, [code]);
  const replaced = Object.keys(asObject(at(["messages"])));
  return (
    <Fold title={t("messages")} digest={replaced.join(", ") || t("messagesHint")}>
      {[...new Set([...Object.keys(builtIn), ...replaced])].map((key) => (
        <Input key={key} {...optional(["messages"], key)} label={key} placeholder={builtIn[key]} />
      ))}
    </Fold>
  );
}

function Declarations({ section, add }: { section: "inputs" | "memory"; add: string }) {
  return (
    <Entries path={[section]} add={add} fresh={["name", {}]}>
      {(path) => (
        <div class="columns">
          <Input bare path={[...path, "default"]} label={t("default")} notation={LITERAL} />
          <Input bare path={[...path, "description"]} label={t("description")} />
        </div>
      )}
    </Entries>
  );
}

function Faq() {
  return (
    <List path={["faq"]} add={t("addFaq")} fresh={() => ({ question: "", answer: "" })}>
      {(path, tools) => (
        <div class="card">
          <div class="spread bottom">
            <Input path={[...path, "question"]} label={t("faqQuestion")} notation={NEEDED_TEXT} />
            {tools}
          </div>
          <Input
            path={[...path, "keywords"]}
            label={t("faqKeywords")}
            notation={listOf(TEXT)}
            placeholder={t("withCommas")}
          />
          <Input long path={[...path, "answer"]} label={t("faqAnswer")} notation={NEEDED_TEXT} />
        </div>
      )}
    </List>
  );
}
