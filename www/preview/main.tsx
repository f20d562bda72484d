/** The editor: write, import, try and publish a flow. */

import "../widget/index.js";
import "./styles/index.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { takeFragment } from "./address.js";
import { HeaderDialog } from "./dialogs/header-dialog.js";
import { acceptDroppedFiles, ImportDialog, importing } from "./dialogs/import.js";
import { keepBin } from "./document/bin.js";
import { keepHistory, redo, undo } from "./document/editing.js";
import { checkEdits } from "./document/problems.js";
import { followSelectedStep, pane } from "./document/selection.js";
import { addEmpty, current, followOtherTabs, guardUnsaved, shelf, titleOf } from "./document/shelf.js";
import { Editor } from "./editor.js";
import { Header } from "./header.js";
import { Outline } from "./outline.js";
import { Segments } from "./parts/buttons.js";
import { Notice } from "./parts/notice.js";
import { findServer, followServer } from "./server/sign-in.js";
import { followEditor } from "./trial/control.js";
import { Inspector } from "./trial/inspector.js";
import { TrialPane } from "./trial/pane.js";
import { language, t } from "./words/index.js";

function Page() {
  return (
    <>
      <Header />
      <main data-pane={pane.value}>
        <div class="panes">
          <Segments
            label={t("view")}
            value={pane.value}
            options={[
              ["edit", t("edit")],
              ["try", t("try")],
            ]}
            onChange={(next) => {
              pane.value = next;
            }}
          />
        </div>
        <Outline />
        <Editor />
        <TrialPane />
        <Inspector />
      </main>
      {importing.value && <ImportDialog {...importing.value} />}
      <HeaderDialog />
      <Notice />
    </>
  );
}

/** Undo and redo are the flow's, except in a box that holds no part of it. */
function onShortcut(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  const isElsewhere = (event.target as Element).closest(".trial, .inspector, dialog, .cm-panels");
  if (!(event.ctrlKey || event.metaKey) || event.altKey || isElsewhere || (key !== "z" && key !== "y"))
    return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) redo();
  else undo();
}

await Promise.all([findServer(), takeFragment()]);
if (!shelf.value.length) addEmpty();
checkEdits();
keepBin();
keepHistory();
followSelectedStep();
followEditor();
followOtherTabs();
followServer();
guardUnsaved();
acceptDroppedFiles();
addEventListener("hashchange", takeFragment);
addEventListener("keydown", onShortcut);
// In a narrow window the panes share the page's one scroll position.
pane.subscribe(() => scrollTo(0, 0));
effect(() => {
  document.documentElement.lang = language.value;
  document.title = `${titleOf(current.value)} · askback ${t("preview")}`;
});
render(<Page />, document.body);
