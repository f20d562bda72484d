import { useState } from "preact/hooks";
import { Dialog } from "../parts/dialog.js";
import { Failure, submitting, useRequests } from "../parts/requests.js";
import { Typed } from "../parts/typed.js";
import { api, RequestError } from "../server/api.js";
import { t } from "../words/index.js";
import { closeDialog, shownDialog } from "./shown.js";

/** It also stands in for any dialog that needs the server, until the author has signed in. */
export function SignInDialog() {
  const [key, setKey] = useState("");
  const { isBusy, failure, run } = useRequests();
  const signIn = async () => {
    await api.signIn({ key: key.trim() }).catch((error: RequestError) => {
      throw error.code === "unauthorized" ? new RequestError(t("wrongKey")) : error;
    });
    if (shownDialog.value?.name === "signIn") closeDialog();
  };
  return (
    <Dialog title={t("signIn")} onClose={closeDialog}>
      <form class="stack" onSubmit={submitting(() => run(signIn))}>
        <p>{t("signInText")}</p>
        <Typed
          code
          autofocus
          type="password"
          label={t("key")}
          hint={t("keyHint")}
          value={key}
          onInput={setKey}
        />
        <Failure failure={failure} />
        <div class="buttons end">
          <button type="submit" class="button main" disabled={isBusy || !key.trim()}>
            {t("signIn")}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
