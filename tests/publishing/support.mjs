// A server that takes published flows, and the requests of an editor.
import assert from "node:assert/strict";
import { API_KEY, BINARY, folderOf, launch, serve } from "../support/server.mjs";

/** A flow that runs in the browser, and keeps its results. */
export const table = (question = "Where?", more = {}) => ({
  id: "table",
  results: true,
  steps: [
    {
      id: "q",
      type: "questioner",
      question,
      fields: [
        { name: "site", label: "site", enum: ["Paris", "Lyon"] },
        { name: "guests", label: "guests", type: "integer" },
      ],
    },
  ],
  ...more,
});

/** A copy of a flow, as `change` leaves it. */
export function edited(flow, change) {
  const copy = structuredClone(flow);
  change(copy);
  return copy;
}

/** The requests of whoever holds `key`. */
export function holderOf(server, key = API_KEY) {
  const send = (method, path, body, headers) =>
    server.visit(path, body, { method, headers: { authorization: `Bearer ${key}`, ...headers } });
  const holder = {
    key,
    send,
    get: (path) => send("GET", path),
    put: (flow, headers) => send("PUT", `/v1/flows/${flow.id}`, flow, headers),
    async publish(flow, headers) {
      const { status, text, json } = await holder.put(flow, headers);
      assert.equal(status, 200, text);
      return json;
    },
    /** The holder of a new key for a flow. */
    async client(id = "table") {
      const { json } = await send("POST", `/v1/flows/${id}/keys`, {});
      return { ...holderOf(server, json.key), keyId: json.id };
    },
  };
  return holder;
}

/** A server with `files` in --flows, its owner, and the first question of one of its flows. */
export async function live(t, { files = [], ...options } = {}) {
  const server = await serve(t, files, options);
  const question = async (id = "table") =>
    (await server.visit(`/v1/flows/${id}/opening`)).json.turn?.messages[0];
  return { server, owner: holderOf(server), question };
}

/** Runs `askback start` in a folder, until the test ends. */
export async function start(t, { cwd = folderOf(t), args = [], env = {}, command = BINARY } = {}) {
  const running = launch(command, ["start", ...args, "--listen", "127.0.0.1:0"], { cwd, env });
  t.after(() => running.stop("SIGTERM"));
  const url = await running.address();
  return { running, url, cwd, signInLink: running.stdout.match(/http\S+#sign-in=\w+/)[0] };
}
