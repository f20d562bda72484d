/** What the server lacks, and what that means for a flow. */

import { type JsonObject, valueAt } from "../document/json.js";
import { stepsOf } from "../document/steps.js";
import { t } from "../words/index.js";
import { server } from "./standing.js";

/** A lack is a warning where the flow needs the thing, and a hint otherwise. */
export function ServerNotices({ flow, warnings = [] }: { flow: JsonObject; warnings?: string[] }) {
  const { hasMail = true, hasModel = true } = server.value ?? {};
  const needsMail = valueAt(flow, ["results", "email"]) !== undefined;
  const needsModel = stepsOf(flow).some(({ step }) => step.type === "agent");
  // The server warns of mail and the model too, but only in English.
  const others = warnings.filter((warning) => !/ASKBACK_(SMTP|LLM)_URL/.test(warning));
  if (hasMail && hasModel && !others.length) return null;
  return (
    <div class="stack tight">
      {!hasMail && <p class={needsMail ? "warning" : "hint"}>{t("noMail")}</p>}
      {!hasModel && (
        <p class={needsModel ? "warning" : "hint"}>{t(needsModel ? "noModelForAgent" : "noModel")}</p>
      )}
      {others.map((warning) => (
        <p key={warning} class="warning">
          {t("serverSays", warning)}
        </p>
      ))}
    </div>
  );
}

/** Shown above everything, since it turns visitors away. */
export function ProxyNotice() {
  const proxy = server.value?.untrustedProxy;
  if (!proxy) return null;
  return (
    <p class="warning across" role="alert">
      {t("untrustedProxy", proxy)}
    </p>
  );
}
