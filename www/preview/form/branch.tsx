/** A branch's cases. Their steps are edited from the outline. */

import { asObject, asText, type Json, type Path } from "../document/json.js";
import { t } from "../words/index.js";
import { Condition, fitted } from "./condition.js";
import { List, Section } from "./groups.js";

export function BranchForm({ path }: { path: Path }) {
  const newCase = (cases: Json[]) => {
    const ref = asText(asObject(asObject(cases.at(-1)).when).ref);
    return { when: fitted(path, { ref, op: "==" }), steps: [] };
  };
  return (
    <Section title={t("cases")} hint={t("casesHint")}>
      <List path={[...path, "cases"]} add={t("addCase")} fresh={newCase}>
        {(item, tools) => (
          <div class="card">
            <div class="spread">
              <span class="label">{t("caseNumber", Number(item.at(-1)) + 1)}</span>
              {tools}
            </div>
            <Condition path={[...item, "when"]} />
          </div>
        )}
      </List>
    </Section>
  );
}
