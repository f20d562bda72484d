/** Putting a published flow on a site. The snippet shows once the server allows a site, so that it works as pasted. */

import { X } from "lucide-preact";
import { useState } from "preact/hooks";
import { originsOfSite } from "../document/origins.js";
import { RemoveButton } from "../parts/buttons.js";
import { Failure, submitting, useRequests } from "../parts/requests.js";
import { Snippet } from "../parts/snippet.js";
import { Typed } from "../parts/typed.js";
import { changeOrigins, originsOf } from "../server/publishing.js";
import { isOwner, publicUrl, type Standing, server } from "../server/standing.js";
import { t } from "../words/index.js";

export function Embedding({ live, base }: Standing) {
  const [typed, setTyped] = useState("");
  const { isBusy, failure, run } = useRequests();
  const own = originsOf(base.text);
  const everywhere = (server.value?.allowedOrigins ?? []).filter((origin) => !own.includes(origin));
  const sites = [...own, ...everywhere];
  const canChange = isOwner.value && live.from === "store";
  const isInsecure = publicUrl.value.startsWith("http:") && own.some((origin) => origin.startsWith("https:"));

  const allow = async () => {
    const added = originsOfSite(typed);
    if (!added.length) throw new Error(t("notASite"));
    await changeOrigins(live.id, (origins) => [...new Set([...origins, ...added])]);
    setTyped("");
  };
  const disallow = (site: string) =>
    changeOrigins(live.id, (origins) => origins.filter((origin) => origin !== site));
  return (
    <section class="stack tight divided" aria-label={t("onYourSite")}>
      <h3>{t("onYourSite")}</h3>
      {canChange ? (
        <form class="spread bottom" onSubmit={submitting(() => run(allow))}>
          <Typed label={t("siteAddress")} placeholder="www.example.org" value={typed} onInput={setTyped} />
          <button type="submit" class="button" disabled={isBusy}>
            {t(sites.length ? "allowSite" : "getSnippet")}
          </button>
        </form>
      ) : (
        <p class="hint">{t(isOwner.value ? "sitesInFile" : "sitesByOwner")}</p>
      )}
      <Failure failure={failure} />
      {sites.length > 0 && (
        <>
          <div class="buttons chips">
            <span class="hint">{t("worksOn")}</span>
            {sites.map((site) => (
              <span key={site} class="chip">
                {site === "*" ? t("anySite") : site}
                {canChange && own.includes(site) && (
                  <RemoveButton
                    icon={X}
                    label={t("removeKey", site)}
                    onClick={() => run(() => disallow(site))}
                  />
                )}
              </span>
            ))}
          </div>
          <Snippet server={publicUrl.value} id={live.id} />
          {isInsecure && <p class="warning">{t("serverNotHttps")}</p>}
        </>
      )}
    </section>
  );
}
