import { useState } from "preact/hooks";
import { t } from "../words/index.js";
import { Segments } from "./buttons.js";
import { Copyable } from "./handover.js";

function snippet(server: string, id: string, isInline: boolean): string {
  // The browser does the escaping. Inside a template, the elements do not come to life.
  const holder = document.createElement("template");
  holder.innerHTML = `<script type="module" src=""></script>\n<askback-chat endpoint="" flow-id=""></askback-chat>`;
  const [script, chat] = holder.content.children;
  script?.setAttribute("src", `${server}/widget.js`);
  chat?.setAttribute("endpoint", server);
  chat?.setAttribute("flow-id", id);
  chat?.toggleAttribute("inline", isInline);
  return holder.innerHTML;
}

/** The HTML that puts a server's flow on a page. */
export function Snippet({ server, id }: { server: string; id: string }) {
  const [look, setLook] = useState<"bubble" | "inline">("bubble");
  return (
    <>
      <Copyable label={t("embed")} text={snippet(server, id, look === "inline")} rows={4} />
      <Segments
        label={t("chatLook")}
        value={look}
        options={[
          ["bubble", t("lookBubble")],
          ["inline", t("lookInline")],
        ]}
        onChange={(next) => setLook(next)}
      />
    </>
  );
}
