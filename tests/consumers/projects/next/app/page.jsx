import { createConversation } from "askback";
import { converse } from "../conversation.js";
import { Chat } from "./chat.jsx";

export const dynamic = "force-dynamic";

export default async function Page() {
  return (
    <>
      <output id="server">{JSON.stringify(await converse(createConversation))}</output>
      <Chat />
    </>
  );
}
