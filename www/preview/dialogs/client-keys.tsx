/** The keys that open one flow, for the client whom it was made for. */

import { useState } from "preact/hooks";
import { Fold } from "../form/groups.js";
import { Button } from "../parts/buttons.js";
import { Copyable } from "../parts/handover.js";
import { Failure, submitting, useLoaded, useRequests } from "../parts/requests.js";
import { Typed } from "../parts/typed.js";
import { api, type FlowKey } from "../server/api.js";
import { publicUrl } from "../server/standing.js";
import { t, timeText } from "../words/index.js";

export function ClientKeys({ id }: { id: string }) {
  const [name, setName] = useState("");
  const [made, setMade] = useState<{ id: string; key: string }>();
  const [revoked, setRevoked] = useState<string>();
  const keys = useLoaded(() => api.keys(id), [made, revoked]);
  const { isBusy, failure, run } = useRequests();
  const nameOf = (key: FlowKey) => key.name || t("unnamedKey");
  const make = async () => {
    setMade(await api.makeKey(id, name.trim()));
    setName("");
  };
  const revoke = async (key: FlowKey) => {
    if (!confirm(t("revokeSure", nameOf(key)))) return;
    await api.revokeKey(id, key.id);
    setRevoked(key.id);
    if (made?.id === key.id) setMade(undefined);
  };
  return (
    <Fold title={t("clientKeys")} digest={keys.value?.map(nameOf).join(", ")}>
      <p class="hint">{t("clientKeysHint")}</p>
      <form class="spread bottom" onSubmit={submitting(() => run(make))}>
        <Typed label={t("keyName")} value={name} onInput={setName} />
        <button type="submit" class="button" disabled={isBusy}>
          {t("makeKey")}
        </button>
      </form>
      <Failure failure={failure ?? keys.failure} />
      {made && (
        <div class="stack tight">
          <Copyable label={t("newKey")} text={made.key} rows={1} />
          <p class="warning">
            {t("keyShownOnce", `${publicUrl.value}/results/`, `${publicUrl.value}/preview/`)}
          </p>
        </div>
      )}
      <ul class="rows">
        {keys.value?.map((key) => (
          <li key={key.id} class="spread">
            <span>
              {nameOf(key)} <small>{timeText(key.createdAt)}</small>
            </span>
            <Button
              look="link"
              label={t("revoke")}
              disabled={isBusy}
              onClick={() => run(() => revoke(key))}
            />
          </li>
        ))}
      </ul>
    </Fold>
  );
}
