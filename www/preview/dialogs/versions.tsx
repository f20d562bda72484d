/** A published flow's unpublished changes, its earlier versions, and taking it offline. */

import { useState } from "preact/hooks";
import { removing, setText, text } from "../document/editing.js";
import { Button } from "../parts/buttons.js";
import { Changes } from "../parts/changes.js";
import { Dialog } from "../parts/dialog.js";
import { tell } from "../parts/notice.js";
import { Failure, useLoaded, useRequests } from "../parts/requests.js";
import { api, type ServedFlow, type Version } from "../server/api.js";
import { goBackTo, liveAndEarlier } from "../server/publishing.js";
import { refresh } from "../server/sign-in.js";
import { isOwner, type Standing } from "../server/standing.js";
import { t, timeText } from "../words/index.js";
import { closeDialog, showDialog } from "./shown.js";

export function VersionsDialog({ base, live, hasChanges, isBehind }: Standing) {
  const versions = useLoaded(() => api.versions(live.id), [live.version]);
  const { isBusy, failure, run } = useRequests();
  const discard = () => {
    removing(t("changesDiscarded"), () => setText(base.text));
    closeDialog();
    void run(refresh);
  };
  const withdraw = async () => {
    if (!confirm(t("withdrawSure", live.name ?? live.id))) return;
    await api.withdraw(live.id);
    closeDialog();
    tell(t("withdrawn"));
    await refresh();
  };
  const goBack = (version: string) =>
    run(async () => {
      await goBackTo(live.id, version, live.version).finally(refresh);
      closeDialog();
      if (!hasChanges) tell(t("versionRestored"));
    });
  return (
    <Dialog title={t("versions")} onClose={closeDialog}>
      <Failure failure={failure ?? versions.failure} />
      {isBehind && <p class="warning">{t("publishedSince")}</p>}
      {hasChanges && (
        <section class="stack tight" aria-label={t("standing.changed")}>
          <h3>{t("standing.changed")}</h3>
          <Changes from={base.text} to={text.value} />
          <div class="buttons end">
            <Button label={t("discardChanges")} onClick={discard} />
            <Button look="main" label={t("publishFlow")} onClick={() => showDialog("publish")} />
          </div>
        </section>
      )}
      <section class="stack tight" aria-label={t("publishedVersions")}>
        <h3>{t("publishedVersions")}</h3>
        <ol class="rows">
          {versions.value?.map((version, index) => (
            <Row
              key={`${version.version} ${index}`}
              {...version}
              flow={live}
              isBusy={isBusy}
              goBack={goBack}
            />
          ))}
        </ol>
      </section>
      {isOwner.value && live.from === "store" && (
        <div class="spread">
          <p class="hint">{t("withdrawHint")}</p>
          <Button label={t("withdraw")} disabled={isBusy} onClick={() => run(withdraw)} />
        </div>
      )}
    </Dialog>
  );
}

interface RowProps extends Version {
  flow: ServedFlow;
  isBusy: boolean;
  goBack(version: string): void;
}

function Row({ version, publishedAt, by, live, flow, isBusy, goBack }: RowProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <li class="stack tight">
      <div class="spread">
        <span>
          {publishedAt ? timeText(publishedAt) : t("earlierVersion")} <small>{by && t(`by.${by}`)}</small>
        </span>
        {live ? (
          <span class="tag browser">{t("standing.live")}</span>
        ) : (
          <Button
            look="link"
            label={t(isOpen ? "hideVersion" : "showVersion")}
            onClick={() => setOpen(!isOpen)}
          />
        )}
      </div>
      {isOpen && !live && <Comparison flow={flow} version={version} />}
      {isOpen && !live && flow.from === "store" && (
        <div class="buttons end">
          <Button
            look="main"
            label={t("goBackToVersion")}
            disabled={isBusy}
            onClick={() => goBack(version)}
          />
        </div>
      )}
    </li>
  );
}

/** What going back to a version would change. */
function Comparison({ flow, version }: Pick<RowProps, "flow" | "version">) {
  const { value, failure } = useLoaded(() => liveAndEarlier(flow.id, version), [flow.version]);
  return value ? <Changes from={value.live.text} to={value.earlier} /> : <Failure failure={failure} />;
}
