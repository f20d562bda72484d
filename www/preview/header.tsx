import {
  CircleUserRound,
  Download,
  Import,
  Inbox,
  LogIn,
  LogOut,
  MessageCircleQuestionMark,
  Rocket,
  Share2,
} from "lucide-preact";
import { importing } from "./dialogs/import.js";
import { exportFlow } from "./dialogs/share.js";
import { showDialog } from "./dialogs/shown.js";
import { FlowMenu } from "./flow-menu.js";
import { Button, Item, Menu } from "./parts/buttons.js";
import { signInToken } from "./server/api.js";
import { ProxyNotice } from "./server/notices.js";
import { signOut } from "./server/sign-in.js";
import { canPublish, resultsUrl, server, standing } from "./server/standing.js";
import { LANGUAGES, type Language, language, t } from "./words/index.js";

export function Header() {
  return (
    <header>
      <div class="top">
        <h1>
          <span class="logo">
            <MessageCircleQuestionMark size={18} aria-hidden />
          </span>
          <span>
            askback <span class="product">{t("preview")}</span>
          </span>
        </h1>
        <FlowMenu />
        <div class="tools">
          <Button
            look="quiet"
            icon={Import}
            label={t("import")}
            onClick={() => {
              importing.value = {};
            }}
          />
          <Button look="quiet" icon={Download} label={t("export")} onClick={exportFlow} />
          <Button
            look={canPublish.value ? "quiet" : "main"}
            icon={Share2}
            label={t("share")}
            onClick={() => showDialog("share")}
          />
          {canPublish.value && <Account />}
          <select
            aria-label={t("language")}
            value={language.value}
            onChange={(event) => {
              language.value = event.currentTarget.value as Language;
            }}
          >
            {Object.entries(LANGUAGES).map(([code, { name }]) => (
              <option key={code} value={code} lang={code}>
                {name}
              </option>
            ))}
          </select>
        </div>
        {canPublish.value && (
          <div class="publishing">
            <StandingSign />
            <Button
              look="main"
              icon={Rocket}
              label={t("publishFlow")}
              onClick={() => showDialog("publish")}
            />
          </div>
        )}
      </div>
      <ProxyNotice />
    </header>
  );
}

/** Whether visitors get the flow as it is here. For a published flow, it opens the versions. */
function StandingSign() {
  if (!server.value) return null;
  if (!standing.value) return <span class="standing">{t("standing.draft")}</span>;
  const state = standing.value.hasChanges || standing.value.isBehind ? "changed" : "live";
  return (
    <button
      type="button"
      class={`button quiet standing is-${state}`}
      title={t("versions")}
      onClick={() => showDialog("versions")}
    >
      {t(`standing.${state}`)}
    </button>
  );
}

function Account() {
  if (!signInToken.value)
    return <Button look="quiet" icon={LogIn} label={t("signIn")} onClick={() => showDialog("signIn")} />;
  const only = server.value?.flow;
  return (
    <>
      <a
        class="button quiet"
        aria-label={t("results")}
        href={resultsUrl(standing.value?.live.id)}
        target="_blank"
        rel="noopener"
      >
        <Inbox size={16} aria-hidden />
        <span>{t("results")}</span>
      </a>
      <Menu label={t("account")} class="icon" face={<CircleUserRound size={18} aria-hidden />}>
        <p class="label">{only ? t("signedInAsClient", only) : t("signedInAsOwner")}</p>
        <Item icon={LogOut} label={t("signOut")} hint={t("signOutHint")} onClick={signOut} />
      </Menu>
    </>
  );
}
