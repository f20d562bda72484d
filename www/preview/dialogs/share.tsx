import { Download } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { at, flow, text } from "../document/editing.js";
import { asText, pathText } from "../document/json.js";
import { linkTo } from "../document/link.js";
import { writtenKeysIn } from "../document/secrets.js";
import { runsOnServer } from "../document/steps.js";
import { Button } from "../parts/buttons.js";
import { Dialog } from "../parts/dialog.js";
import { Copyable, download } from "../parts/handover.js";
import { t } from "../words/index.js";

/** Mail and chat programs start to cut links at about this length. */
const LONG_LINK = 8000;
const SITE = "https://chat.example.org";

export function exportFlow(): void {
  download(`${asText(at(["id"])) || "flow"}.json`, text.value);
}

function snippet(): string {
  const widget = document.createElement("template");
  // The browser does the escaping. Inside a template, the element does not come to life.
  widget.innerHTML = `<askback-chat endpoint="${SITE}"></askback-chat>`;
  widget.content.firstElementChild?.setAttribute("flow-id", asText(at(["id"])));
  return `<script type="module" src="${SITE}/askback/widget.js"></script>\n${widget.innerHTML}`;
}

export function ShareDialog({ onClose }: { onClose(): void }) {
  const [link, setLink] = useState("");
  useEffect(() => void linkTo(text.value).then(setLink), [text.value]);
  const keys = writtenKeysIn(flow.value).map(pathText);
  const isClosed = at(["public"]) !== true && runsOnServer(flow.value);
  return (
    <Dialog title={t("share")} onClose={onClose}>
      <div class="stack tight">
        <Copyable label={t("link")} text={link} rows={3} />
        <p class="hint">{t("linkHint")}</p>
        {keys.length > 0 && <p class="warning">{t("linkKeys", keys.join(", "))}</p>}
        {link.length > LONG_LINK && <p class="warning">{t("linkLong")}</p>}
      </div>
      <div class="stack tight">
        <Copyable label={t("embed")} text={snippet()} rows={4} />
        <p class="hint">{t("embedHint")}</p>
        {isClosed && <p class="warning">{t("embedClosed")}</p>}
      </div>
      <div class="buttons">
        <Button icon={Download} label={t("exportFlow")} onClick={exportFlow} />
        <a href="askback/flow.schema.json" download>
          {t("schema")}
        </a>
      </div>
    </Dialog>
  );
}
