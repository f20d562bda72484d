/** The menu under the open flow's name: the other flows, the examples, and what was deleted. */

import { ArchiveRestore, Check, ChevronDown, File, FilePlus2, Globe, Sparkle, Trash2 } from "lucide-preact";
import { bin, deleteForGood, moveToBin, restore } from "./document/bin.js";
import { parsed } from "./document/json.js";
import { selection } from "./document/selection.js";
import { addEmpty, current, open, type Shelved, shelf, titleOf } from "./document/shelf.js";
import { stepsOf } from "./document/steps.js";
import { EXAMPLES, openExample } from "./examples.js";
import { Item, Menu, RemoveButton } from "./parts/buttons.js";
import { tell } from "./parts/notice.js";
import { openServed } from "./server/sign-in.js";
import { server, standingOf } from "./server/standing.js";
import { t, timeText } from "./words/index.js";

/** A flow's title, numbered if an earlier flow in `list` has the same. */
function distinctTitle(flow: Shelved, list: Shelved[]): string {
  const title = titleOf(flow);
  const place = list.filter((other) => titleOf(other) === title).indexOf(flow);
  return place > 0 ? `${title} (${place + 1})` : title;
}

function summaryOf(flow: Shelved): string {
  const standing = standingOf(flow);
  const facts = [
    standing && t(standing.hasChanges ? "standing.changed" : "standing.live"),
    flow.storage !== "saved" && t("notSaved"),
    t("stepCount", stepsOf(parsed(flow.text)).length),
    flow.editedAt > 0 && t("editedAt", timeText(flow.editedAt)),
  ];
  return facts.filter(Boolean).join(" · ");
}

function deleteOpenFlow(): void {
  const flow = current.value;
  const told = t(standingOf(flow) ? "flowDeletedStaysLive" : "flowDeleted", titleOf(flow));
  moveToBin(flow);
  tell(told, "good", { label: t("bringBack"), run: () => restore(flow) });
}

function openShelved(key: string): void {
  open(key);
  selection.value = ["steps", 0];
}

export function openFromServer(id: string): void {
  openServed(id).catch((error: Error) => tell(error.message, "bad"));
}

/** The server's flows that this browser has no copy of. */
function OnTheServer() {
  const here = shelf.value.map((flow) => standingOf(flow)?.live.id);
  const flows = server.value?.flows.filter(({ id }) => !here.includes(id));
  if (!flows?.length) return null;
  return (
    <>
      <p class="label">{t("onTheServer")}</p>
      {flows.map(({ id, name, from }) => (
        <Item
          key={id}
          icon={Globe}
          label={name ?? id}
          hint={from === "file" ? `/f/${id} · ${t("by.file")}` : `/f/${id}`}
          onClick={() => openFromServer(id)}
        />
      ))}
    </>
  );
}

export function FlowMenu() {
  const title = distinctTitle(current.value, shelf.value);
  return (
    <Menu
      label={`${title} (${t("flows")})`}
      class="quiet flows"
      face={
        <>
          <b>{title}</b>
          <ChevronDown size={16} aria-hidden />
        </>
      }
    >
      <p class="label">{t("inThisBrowser")}</p>
      {shelf.value.map((flow) => (
        <Item
          key={flow.key}
          icon={flow.key === current.value.key ? Check : File}
          label={distinctTitle(flow, shelf.value)}
          hint={summaryOf(flow)}
          onClick={() => openShelved(flow.key)}
        />
      ))}
      <OnTheServer />
      <hr />
      <Item icon={FilePlus2} label={t("newFlow")} onClick={addEmpty} />
      <Item icon={Trash2} label={t("deleteFlow")} onClick={deleteOpenFlow} />
      <hr />
      <p class="label">{t("exampleFlows")}</p>
      {EXAMPLES.map((example) => (
        <Item key={example.title} icon={Sparkle} label={example.title} onClick={() => openExample(example)} />
      ))}
      {bin.value.length > 0 && <Deleted />}
    </Menu>
  );
}

function Deleted() {
  return (
    <>
      <hr />
      <p class="label">{t("recentlyDeleted")}</p>
      {bin.value.map((flow) => (
        <div key={flow.key} class="spread">
          <Item
            icon={ArchiveRestore}
            label={t("restoreFlow", distinctTitle(flow, bin.value))}
            hint={summaryOf(flow)}
            onClick={() => restore(flow)}
          />
          <RemoveButton
            label={t("deleteForGood")}
            onClick={() => confirm(t("deleteFlowSure", titleOf(flow))) && deleteForGood(flow.key)}
          />
        </div>
      ))}
    </>
  );
}
