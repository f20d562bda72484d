/** Sharing a flow that is not live: a copy for another author, and how to put it online. */

import { Download } from "lucide-preact";
import { useState } from "preact/hooks";
import { at, flow, text } from "../document/editing.js";
import { asText, pathText } from "../document/json.js";
import { linkTo } from "../document/link.js";
import { originsOfSite, siteUrl } from "../document/origins.js";
import { error } from "../document/problems.js";
import { writtenKeysIn } from "../document/secrets.js";
import { runsOnServer } from "../document/steps.js";
import { Fold } from "../form/groups.js";
import { Button } from "../parts/buttons.js";
import { Dialog } from "../parts/dialog.js";
import { Copyable, download } from "../parts/handover.js";
import { tell } from "../parts/notice.js";
import { useLoaded } from "../parts/requests.js";
import { Snippet } from "../parts/snippet.js";
import { Typed } from "../parts/typed.js";
import { canPublish } from "../server/standing.js";
import { Finding } from "../status.js";
import { t } from "../words/index.js";
import { closeDialog, showDialog } from "./shown.js";

/** Mail and chat programs start to cut links at about this length. */
const LONG_LINK = 8000;
const EXAMPLE_SERVER = "https://chat.example.org";
const EXAMPLE_SITE = "https://www.example.org";

export function exportFlow(): void {
  download(`${asText(at(["id"])) || "flow"}.json`, text.value);
  if (error.value) tell(t("exportedInvalid"));
}

export function ShareDialog() {
  return (
    <Dialog title={t("share")} onClose={closeDialog}>
      {error.value && (
        <div class="warning bad stack tight" role="alert">
          <p>{t("sharingInvalid")}</p>
          <Finding problem={error.value} onShow={closeDialog} />
        </div>
      )}
      <section class="stack tight" aria-label={t("withVisitors")}>
        <h3>{t("withVisitors")}</h3>
        {canPublish.value ? (
          <div class="spread">
            <p>{t("publishFirst")}</p>
            <Button look="main" label={t("publishFlow")} onClick={() => showDialog("publish")} />
          </div>
        ) : (
          <GoingLive />
        )}
      </section>
      <section class="stack tight divided" aria-label={t("editableCopy")}>
        <h3>{t("editableCopy")}</h3>
        <EditableCopy />
      </section>
    </Dialog>
  );
}

/** The whole flow, as a link that opens it in this editor and as a file. */
export function EditableCopy() {
  const { value: link = "" } = useLoaded(() => linkTo(text.value), [text.value]);
  const keys = writtenKeysIn(flow.value).map(pathText);
  return (
    <>
      <Copyable label={t("link")} text={link} rows={2} />
      <p class="hint">{t("linkHint")}</p>
      {keys.length > 0 && <p class="warning">{t("linkKeys", keys.join(", "))}</p>}
      {link.length > LONG_LINK && <p class="warning">{t("linkLong")}</p>}
      <div class="spread">
        <Button icon={Download} label={t("exportFlow")} onClick={exportFlow} />
        <a href="askback/flow.schema.json" download>
          {t("schema")}
        </a>
      </div>
    </>
  );
}

/** On a static host: the two ways to a server that runs the flow. */
function GoingLive() {
  const [typedServer, setServer] = useState("");
  const [typedSite, setSite] = useState("");
  const url = siteUrl(typedServer);
  const address = url ? url.origin + url.pathname.replace(/\/+$/, "") : EXAMPLE_SERVER;
  const origins = originsOfSite(typedSite);
  const allowed = (origins.length ? origins : [EXAMPLE_SITE]).map((origin) => `--allow-origin ${origin}`);
  const id = asText(at(["id"]));
  return (
    <>
      <p>{t("needsServer")}</p>
      <ol class="steps">
        <li>{t("goLiveExport")}</li>
        <li>{t("goLiveStart")}</li>
        <li>{t("goLivePublish")}</li>
      </ol>
      {at(["public"]) !== true && runsOnServer(flow.value) && <p class="warning">{t("embedClosed")}</p>}
      <Fold title={t("fromFiles")}>
        <div class="columns">
          <Typed
            label={t("serverAddress")}
            placeholder={EXAMPLE_SERVER}
            value={typedServer}
            onInput={setServer}
          />
          <Typed label={t("siteAddress")} placeholder={EXAMPLE_SITE} value={typedSite} onInput={setSite} />
        </div>
        <p class="hint">{t("fromFilesHint", `${address}/f/${id}`)}</p>
        <Copyable
          label={t("command")}
          text={`askback start askback-data --flows flows ${allowed.join(" ")}`}
          rows={2}
        />
        <Snippet server={address} id={id} />
        {!at(["results"]) && <p class="warning">{t("resultsOff")}</p>}
      </Fold>
    </>
  );
}
