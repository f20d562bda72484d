/** Publishing the open flow. A flow that is live already goes out at once, unless something is in the way. */

import { useEffect, useState } from "preact/hooks";
import { checkFlow } from "../../entries/authoring.js";
import { text } from "../document/editing.js";
import type { Problem } from "../document/problems.js";
import { Button } from "../parts/buttons.js";
import { Dialog } from "../parts/dialog.js";
import { Failure, useRequests } from "../parts/requests.js";
import { api, RequestError, type Source } from "../server/api.js";
import { publish } from "../server/publishing.js";
import { refresh } from "../server/sign-in.js";
import { standing } from "../server/standing.js";
import { Finding } from "../status.js";
import { t } from "../words/index.js";
import { Conflict } from "./conflict.js";
import { FirstPublication } from "./first-publication.js";
import { closeDialog, showDialog } from "./shown.js";

type Stage = { name: "invalid"; problem: Problem } | { name: "first" } | { name: "conflict"; theirs: Source };

export function PublishDialog() {
  const [stage, setStage] = useState<Stage>();
  const { isBusy, failure, run } = useRequests();

  const send = async (flowText: string, replaced: string | undefined) => {
    try {
      showDialog("share", await publish(flowText, replaced));
    } catch (error) {
      if (!(error instanceof RequestError && error.code === "edit_conflict")) throw error;
      await refresh();
      const id = standing.value?.live.id;
      if (!id || stage?.name === "first") throw error;
      setStage({ name: "conflict", theirs: await api.source(id) });
    }
  };
  const begin = async () => {
    const problem = await checkFlow(text.value);
    if (problem) return setStage({ name: "invalid", problem });
    await refresh();
    const { live, base, hasChanges, isBehind } = standing.value ?? {};
    if (base && !hasChanges && !isBehind) showDialog("share");
    else if (base && live?.from === "store") await send(text.value, base.version);
    else setStage({ name: "first" });
  };
  useEffect(() => void run(begin), []);

  const sending = { isBusy, send: (...sent: Parameters<typeof send>) => run(() => send(...sent)) };
  const refused =
    failure instanceof RequestError && failure.path
      ? { path: failure.path, message: failure.message }
      : undefined;
  const problem = stage?.name === "invalid" ? stage.problem : refused;
  return (
    <Dialog title={t(stage?.name === "conflict" ? "conflict" : "publishFlow")} onClose={closeDialog}>
      {problem ? (
        <div class="warning bad stack tight" role="alert">
          <p>{t(standing.value ? "notPublishedLiveStays" : "notPublishedYet")}</p>
          <Finding problem={problem} onShow={closeDialog} />
        </div>
      ) : (
        <Failure failure={failure} />
      )}
      {!stage && isBusy && <p class="hint">{t("publishing")}</p>}
      {!stage && failure && !refused && (
        <div class="buttons end">
          <Button look="main" label={t("action.retry")} onClick={() => run(begin)} />
        </div>
      )}
      {stage?.name === "first" && <FirstPublication {...sending} />}
      {stage?.name === "conflict" && <Conflict theirs={stage.theirs} {...sending} />}
    </Dialog>
  );
}
