/** Changing what the server holds, and keeping the open flow's record of that. */

import { batch } from "@preact/signals";
import { flow, flowKey, setCollection, setText } from "../document/editing.js";
import { asObject, asText, flowText, parsed, same, withValue } from "../document/json.js";
import { current, type Published, shelve, update } from "../document/shelf.js";
import { tell } from "../parts/notice.js";
import { t } from "../words/index.js";
import { api, type Source } from "./api.js";
import { isOwner, isSameFlow, server, standing } from "./standing.js";

export function publishedAs(id: string, source: Source): Published {
  return { id, ...source, byClient: !isOwner.value };
}

/** Publishes a text, and then runs `follow` on the open flow, unless another was opened meanwhile. */
async function send(
  text: string,
  replaced: string | undefined,
  follow: (published: Published) => void,
): Promise<string[]> {
  const [key, id] = [flowKey.value, asText(asObject(parsed(text)).id)];
  const { version, warnings } = await api.publish(id, text, replaced);
  // The flow is live by now, so a list that cannot be read is no failure.
  const flows = await api.flows().catch(() => undefined);
  batch(() => {
    if (server.value && flows) server.value = { ...server.value, flows };
    if (key === flowKey.value) follow(publishedAs(id, { text, version }));
  });
  return warnings;
}

/** Publishes `text` as the open flow, in place of the version `replaced`. It gives the server's warnings. */
export function publish(text: string, replaced: string | undefined): Promise<string[]> {
  const before = current.value.text;
  return send(text, replaced, (published) => {
    if (current.value.text === before) setText(text);
    update({ published });
  });
}

/** Opens a version of the server's in place of the open flow, whose unpublished changes go into a copy. */
export function take(published: Published): void {
  const { text, setup, published: base } = current.value;
  batch(() => {
    if (!isSameFlow(text, published.text) && !(base && isSameFlow(text, base.text))) {
      shelve({ text, setup });
      tell(t("changesInCopy"));
    }
    setText(published.text);
    update({ published });
  });
}

function withOrigins(text: string, origins: string[]): string {
  if (same(originsOf(text), origins)) return text;
  return flowText(withValue(parsed(text), ["origins"], origins.length ? origins : undefined));
}

/** The live version, and an earlier one as it would go live again: on the sites that embed the flow now. */
export async function liveAndEarlier(
  id: string,
  version: string,
): Promise<{ live: Source; earlier: string }> {
  const [live, { text }] = await Promise.all([api.source(id), api.source(id, version)]);
  return { live, earlier: withOrigins(text, originsOf(live.text)) };
}

/** Makes an earlier version the live one, in place of the version `replaced`. */
export async function goBackTo(id: string, version: string, replaced: string): Promise<void> {
  await send((await liveAndEarlier(id, version)).earlier, replaced, take);
}

/** Changes the sites that may embed the open flow, and publishes none of its other changes. */
export async function changeOrigins(id: string, change: (origins: string[]) => string[]): Promise<void> {
  const live = await api.source(id);
  await send(withOrigins(live.text, change(originsOf(live.text))), live.version, (published) => {
    if (!flow.value) return;
    setCollection(["origins"], change(originsOf(current.value.text)));
    if (standing.value?.base.version === live.version) update({ published });
  });
}

export function originsOf(text: string): string[] {
  return [asObject(parsed(text)).origins ?? []].flat().map(asText);
}
