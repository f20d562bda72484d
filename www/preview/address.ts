/** What the page's address may carry in its fragment: a shared flow, a sign-in code, or a preview server's token. */

import { showDialog } from "./dialogs/shown.js";
import { textOfLink } from "./document/link.js";
import { selection } from "./document/selection.js";
import { add } from "./document/shelf.js";
import { tell } from "./parts/notice.js";
import { api, type RequestError, signInToken } from "./server/api.js";
import { modelSource, token } from "./trial/model.js";
import { t } from "./words/index.js";

/** Takes the fragment out of the address bar, where it would be copied and kept in the history. */
export async function takeFragment(): Promise<void> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [shared, code, given] = [fragment.get("flow"), fragment.get("sign-in"), fragment.get("token")];
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  if (shared !== null) return openShared(shared);
  if (code) await signInWith(code);
  if (given) {
    token.value = given;
    modelSource.value = fragment.get("model") === "none" ? "none" : "server";
  }
}

async function signInWith(code: string): Promise<void> {
  try {
    await api.signIn({ code });
  } catch (error) {
    // A link works once, so it fails in the very browser that it has signed in.
    if (signInToken.value) return;
    const { code, message } = error as RequestError;
    tell(code === "unauthorized" ? t("signInLinkUsed") : message, "bad");
    showDialog("signIn");
  }
}

async function openShared(packed: string): Promise<void> {
  // First, since the chat starts by itself and someone else's flow must not spend this visitor's tokens.
  modelSource.value = "none";
  try {
    add(await textOfLink(packed));
    selection.value = ["steps", 0];
    tell(t("linkOpened"));
  } catch {
    tell(t("linkBroken"), "bad");
  }
}
