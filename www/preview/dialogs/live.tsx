/** The ways to a published flow: its link, its snippet, its results and a client's key. */

import { CircleCheck, ExternalLink, Inbox } from "lucide-preact";
import { renderSVG } from "uqr";
import { asObject, parsed } from "../document/json.js";
import { isThisComputer } from "../document/origins.js";
import { Fold } from "../form/groups.js";
import { Dialog } from "../parts/dialog.js";
import { Copyable } from "../parts/handover.js";
import { ServerNotices } from "../server/notices.js";
import { isOwner, publicUrl, resultsUrl, type Standing } from "../server/standing.js";
import { t } from "../words/index.js";
import { ClientKeys } from "./client-keys.js";
import { Embedding } from "./embedding.js";
import { EditableCopy } from "./share.js";
import { closeDialog } from "./shown.js";

/** `warnings` are the server's, just after publishing. */
export function LiveDialog({ warnings, ...standing }: Standing & { warnings: string[] | undefined }) {
  const { live, base, hasChanges } = standing;
  const link = `${publicUrl.value}/f/${encodeURIComponent(live.id)}`;
  return (
    <Dialog title={t("share")} onClose={closeDialog}>
      {warnings && (
        <p class="good headline" role="status">
          <CircleCheck size={20} aria-hidden />
          {t("nowLive", live.name ?? live.id)}
        </p>
      )}
      {live.problem && <p class="warning bad">{t("serverSays", live.problem)}</p>}
      {hasChanges && <p class="warning">{t("sharingOlder")}</p>}
      {live.hasPage ? (
        <div class="live">
          <div class="stack tight">
            <Copyable label={t("visitorsLink")} text={link} rows={1} />
            <div class="buttons">
              <a class="button main" href={link} target="_blank" rel="noopener">
                <ExternalLink size={16} aria-hidden />
                {t("openChat")}
              </a>
              {live.hasResults && <ResultsLink id={live.id} />}
            </div>
            {isThisComputer(link) && <p class="warning">{t("linkIsLocal")}</p>}
          </div>
          <QrCode link={link} name={live.id} />
        </div>
      ) : (
        <p class="warning">{t("embedClosed")}</p>
      )}
      {!live.hasPage && live.hasResults && <ResultsLink id={live.id} />}
      {!live.hasResults && <p class="warning">{t("resultsOff")}</p>}
      <ServerNotices flow={asObject(parsed(base.text))} warnings={warnings} />
      {live.hasPage && <Embedding {...standing} />}
      <div class="stack tight divided">
        {isOwner.value && <ClientKeys id={live.id} />}
        <Fold title={t("editableCopy")}>
          <EditableCopy />
        </Fold>
      </div>
    </Dialog>
  );
}

function ResultsLink({ id }: { id: string }) {
  return (
    <a class="button" href={resultsUrl(id)} target="_blank" rel="noopener">
      <Inbox size={16} aria-hidden />
      {t("seeResults")}
    </a>
  );
}

function QrCode({ link, name }: { link: string; name: string }) {
  // Scanners need a margin of four modules.
  const image = `data:image/svg+xml,${encodeURIComponent(renderSVG(link, { ecc: "M", border: 4 }))}`;
  return (
    <a class="qr" href={image} download={`${name}-qr.svg`}>
      <img src={image} alt={t("qrCode")} width={132} height={132} />
      {t("download")}
    </a>
  );
}
