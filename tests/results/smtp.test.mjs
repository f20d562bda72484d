// Mail servers as they behave: TLS, sign-in, refused recipients and few connections.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderOf, serve, until } from "../support/server.mjs";
import { delivery, desk, listed, mailServer, visit } from "./support.mjs";

const REPLIES = ["Lyon", "by the window"];
const FLOW = desk({ email: { to: "desk@example.org" } });

/** A self-signed certificate for 127.0.0.1, and the environment in which it is trusted. */
function certificate(t) {
  const cwd = folderOf(t);
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=askback-test
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE -keyout key.pem -out cert.pem`;
  execFileSync("openssl", request.split(/\s+/), { cwd, stdio: "pipe" });
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => readFileSync(join(cwd, name)));
  return { tls: { key, cert }, trusting: { SSL_CERT_FILE: join(cwd, "cert.pem") } };
}

async function sendOne(t, env) {
  const server = await serve(t, [FLOW], { env });
  await visit(server, REPLIES);
  return delivery(server, ({ state, error }) => state === "delivered" || error);
}

const withUrl = ({ env }, change) => ({ ...env, ASKBACK_SMTP_URL: change(env.ASKBACK_SMTP_URL) });
// That this is the default for any other host is a unit test: these servers are all on loopback.
const requiringTls = (inbox) => withUrl(inbox, (url) => `${url}?tls=required`);

test("the password and the mail go only over TLS, with STARTTLS or from the first byte", async (t) => {
  const { tls, trusting } = certificate(t);
  const [upgrading, implicit] = [await mailServer(t, tls), await mailServer(t, { ...tls, secure: true })];
  await sendOne(t, { ...requiringTls(upgrading), ...trusting });
  await sendOne(t, { ...withUrl(implicit, (url) => url.replace("smtp:", "smtps:")), ...trusting });
  for (const { signIns, mails } of [upgrading, implicit]) {
    assert.deepEqual(signIns, [{ secure: true }]);
    assert.equal(mails[0].headers.find(({ key }) => key === "mime-version").value, "1.0");
  }
});

test("a server with no TLS, or with a certificate that is not trusted, is sent no password", async (t) => {
  const [plain, untrusted] = [await mailServer(t), await mailServer(t, certificate(t).tls)];
  assert.match((await sendOne(t, requiringTls(plain))).error, /offers no TLS.*tls=off/);
  assert.match((await sendOne(t, requiringTls(untrusted))).error, /certificate/);
  assert.deepEqual([plain.signIns, untrusted.signIns], [[], []]);
});

test("a wrong password is named, and uses up no attempt", async (t) => {
  const inbox = await mailServer(t);
  const env = withUrl(inbox, (url) => url.replace("p%40ss", "hunter2"));
  const { state, attempts, error } = await sendOne(t, env);
  assert.deepEqual([state, attempts], ["pending", 0]);
  assert.match(error, /refused the sign-in; check the user and the password.*535/);
});

test("a refused recipient stops nobody else's mail, and is retried alone", async (t) => {
  const inbox = await mailServer(t);
  inbox.unknown = ["gone@example.org"];
  const to = ["desk@example.org", "gone@example.org", "boss@example.org"];
  const server = await serve(t, [desk({ email: { to } })], { env: inbox.env });
  await visit(server, REPLIES);
  const { error } = await delivery(server, ({ error }) => error);
  assert.match(error, /^the others have the mail, but .*refused gone@example.org: .*no such user/);
  inbox.unknown = [];
  await delivery(server, ({ state }) => state === "delivered");
  assert.deepEqual(
    inbox.mails.map(({ recipients }) => recipients),
    [["desk@example.org", "boss@example.org"], ["gone@example.org"]],
  );
});

test("all flows together stay within the three connections of Microsoft 365", async (t) => {
  const inbox = await mailServer(t);
  let release;
  inbox.held = new Promise((resolve) => {
    release = resolve;
  });
  const flows = ["desk", "room", "bike"].map((id) => ({ ...FLOW, id }));
  const server = await serve(t, flows, { env: inbox.env });
  await Promise.all([...flows, ...flows, ...flows].map(({ id }) => visit(server, REPLIES, { flowId: id })));
  await until(() => inbox.mails.length >= 2);
  assert.equal(inbox.signIns.length, 2);
  release();
  await until(() => inbox.mails.length === 9);
  await until(async () =>
    (await listed(server)).every(({ deliveries }) => deliveries[0].state === "delivered"),
  );
});
