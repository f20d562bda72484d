/** Finding the keys that a flow has written out, before it is shared. */

import { asList, asObject, asText, type Json, type Path, valueAt } from "./json.js";

const VARIABLE = /\$\{[^}]*\}/g;
/** A parameter that is named like a key, a password before the host, or a long run of letters and digits. */
const KEY_IN_ADDRESS =
  /[?&;#][\w.-]*(key|token|secret|pass|pwd|auth|sig|code|appid)[\w.-]*=[^&;#{]|\/\/[^/?#]*[^/?#:]@|(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16,}|[\da-f]{8}(-[\da-f]{4}){3}-/i;

/** The places that may hold a key in clear, where `${NAME}` would leave it on the server. */
export function writtenKeysIn(flow: Json | undefined): Path[] {
  const tools = asList(valueAt(flow, ["tools"])).map((_, index) => ["tools", index]);
  const webhook = ["results", "webhook"];
  const written = (path: Path) => asText(valueAt(flow, path));
  const headers = tools.flatMap((tool) =>
    Object.keys(asObject(valueAt(flow, [...tool, "headers"]))).map((name) => [...tool, "headers", name]),
  );
  const addresses = [...tools, webhook].map((owner) => [...owner, "url"]);
  return [
    ...addresses.filter((path) => KEY_IN_ADDRESS.test(written(path).replace(VARIABLE, ""))),
    ...[...headers, [...webhook, "secret"]].filter((path) => written(path) && !written(path).includes("${")),
  ];
}
