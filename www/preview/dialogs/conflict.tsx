/** Someone has published since the open flow was edited. Whatever the author chooses, both sides are kept. */

import { text } from "../document/editing.js";
import { withChange } from "../document/merging.js";
import { Button } from "../parts/buttons.js";
import { Changes } from "../parts/changes.js";
import type { Source } from "../server/api.js";
import { publishedAs, take } from "../server/publishing.js";
import { standing } from "../server/standing.js";
import { t } from "../words/index.js";
import type { Sending } from "./first-publication.js";
import { closeDialog } from "./shown.js";

export function Conflict({ theirs, isBusy, send }: Sending & { theirs: Source }) {
  const base = standing.value?.base;
  if (!base) return null;
  const both = withChange(theirs.text, base.text, text.value);
  const takeTheirs = () => {
    take(publishedAs(base.id, theirs));
    closeDialog();
  };
  return (
    <>
      <p>{t(both ? "conflictApart" : "conflictOverlaps")}</p>
      <section class="stack tight" aria-label={t("theirChanges")}>
        <h3>{t("theirChanges")}</h3>
        <Changes from={base.text} to={theirs.text} />
      </section>
      <section class="stack tight" aria-label={t("yourChanges")}>
        <h3>{t("yourChanges")}</h3>
        <Changes from={base.text} to={text.value} />
      </section>
      <p class="hint">{t("conflictHint")}</p>
      <div class="buttons end">
        <Button label={t("takeTheirs")} disabled={isBusy} onClick={takeTheirs} />
        <Button label={t("publishMine")} disabled={isBusy} onClick={() => send(text.value, theirs.version)} />
        {both && (
          <Button
            look="main"
            label={t("publishBoth")}
            disabled={isBusy}
            onClick={() => send(both, theirs.version)}
          />
        )}
      </div>
    </>
  );
}
