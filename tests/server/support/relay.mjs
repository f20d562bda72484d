// A TCP relay on loopback, for a connection that goes silent.
import { once } from "node:events";
import { connect, createServer } from "node:net";

/**
 * Stands before the database of a `--store` address, and gives its own `store`. After `swallow(text)`, a
 * connection that is sent that text passes nothing on any more, and stays open.
 */
export async function relayTo(t, store) {
  const address = new URL(store);
  const port = Number(address.port);
  const sockets = [];
  let swallowed;
  const relay = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    let isSilent = false;
    near.on("data", (bytes) => {
      isSilent ||= swallowed !== undefined && bytes.includes(swallowed);
      if (!isSilent) far.write(bytes);
    });
    far.pipe(near);
    near.on("close", () => far.destroy());
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}).setNoDelay());
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  address.port = relay.address().port;
  return {
    store: address.href,
    swallow(text) {
      swallowed = text;
    },
  };
}
