// The widget on one origin, and the real server with a mock model on another.
import { scripted } from "../support/mocks.mjs";
import { serve } from "../support/server.mjs";
import { serveSite } from "./site.mjs";
import { visit } from "./visit.mjs";

/** With no `replies` there is no model. `prepare(server)` may return properties for the element; `page` is for `visit`. */
export async function served(t, flow, replies, { flags = [], allowed = true, prepare, ...page } = {}) {
  const [site, llm] = [await serveSite(t), replies && (await scripted(t, ...replies))];
  const server = await serve(t, [flow], {
    llm,
    flags: [...(allowed ? ["--allow-origin", site.url] : []), ...flags],
  });
  const properties = { endpoint: server.url, flowId: flow.id, ...(await prepare?.(server)) };
  const chat = await visit(t, { site, properties, content: "<p>Call us</p>", ...page });
  const posts = [];
  chat.page.on("request", (request) => request.method() === "POST" && posts.push(request));
  /** Restarts the server with other flows, behind the address that the page knows. */
  async function redeploy(flows) {
    await server.crash(flows);
    const moved = (url) => url.replace(properties.endpoint, server.url);
    await chat.page.route(`${properties.endpoint}/**`, (route) =>
      route.continue({ url: moved(route.request().url()) }),
    );
  }
  return { chat, server, llm, posts, redeploy };
}

/** A `prepare` that has the site's backend create the run. Its `session` is then set. */
export function underToken() {
  async function prepare(server) {
    prepare.session = (await server.call(`${server.base}/sessions`, { user_id: "member" })).json;
    return { token: prepare.session.token };
  }
  return prepare;
}
