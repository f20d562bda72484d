import { signInToken } from "../server/api.js";
import { standing } from "../server/standing.js";
import { LiveDialog } from "./live.js";
import { PublishDialog } from "./publish.js";
import { ShareDialog } from "./share.js";
import { shownDialog } from "./shown.js";
import { SignInDialog } from "./sign-in.js";
import { VersionsDialog } from "./versions.js";

/** The dialog that was asked for, in the form that fits how the open flow stands. */
export function HeaderDialog() {
  if (!shownDialog.value) return null;
  const { name, warnings } = shownDialog.value;
  if (name === "signIn" || (name !== "share" && !signInToken.value)) return <SignInDialog />;
  if (name === "publish") return <PublishDialog />;
  if (!standing.value) return <ShareDialog />;
  return name === "share" ? (
    <LiveDialog {...standing.value} warnings={warnings} />
  ) : (
    <VersionsDialog {...standing.value} />
  );
}
