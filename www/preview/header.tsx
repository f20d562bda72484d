import {
  Check,
  ChevronDown,
  Download,
  File,
  FilePlus2,
  Import,
  MessageCircleQuestionMark,
  Share2,
  Sparkle,
  Trash2,
} from "lucide-preact";
import { useState } from "preact/hooks";
import { importing } from "./dialogs/import.js";
import { exportFlow, ShareDialog } from "./dialogs/share.js";
import { addEmpty, current, open, remove, shelf, titleOf } from "./document/shelf.js";
import { EXAMPLES, openExample } from "./examples.js";
import { Button, Item, Menu } from "./parts/buttons.js";
import { LANGUAGES, type Language, language, t } from "./words/index.js";

export function Header() {
  const [sharing, setSharing] = useState(false);
  return (
    <header class="top">
      <h1>
        <span class="logo">
          <MessageCircleQuestionMark size={18} aria-hidden />
        </span>
        <span>
          askback <span class="product">{t("preview")}</span>
        </span>
      </h1>
      <Flows />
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
        <Button look="main" icon={Share2} label={t("share")} onClick={() => setSharing(true)} />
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
      {sharing && <ShareDialog onClose={() => setSharing(false)} />}
    </header>
  );
}

function Flows() {
  const discard = () => {
    if (!confirm(t("deleteFlowSure", titleOf(current.value)))) return;
    remove(current.value.key);
    if (!shelf.value.length) addEmpty(language.value);
  };
  return (
    <Menu
      label={`${titleOf(current.value)} (${t("flows")})`}
      class="quiet flows"
      face={
        <>
          <b>{titleOf(current.value)}</b>
          <ChevronDown size={16} aria-hidden />
        </>
      }
    >
      <p class="label">{t("inThisBrowser")}</p>
      {shelf.value.map((flow) => (
        <Item
          key={flow.key}
          icon={flow.key === current.value.key ? Check : File}
          label={titleOf(flow)}
          hint={flow.storage === "saved" ? undefined : t("notSaved")}
          onClick={() => open(flow.key)}
        />
      ))}
      <hr />
      <Item icon={FilePlus2} label={t("newFlow")} onClick={() => addEmpty(language.value)} />
      <Item icon={Trash2} label={t("deleteFlow")} onClick={discard} />
      <hr />
      <p class="label">{t("exampleFlows")}</p>
      {EXAMPLES.map((example) => (
        <Item key={example.title} icon={Sparkle} label={example.title} onClick={() => openExample(example)} />
      ))}
    </Menu>
  );
}
