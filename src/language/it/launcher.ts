import type { LauncherWords } from "../en/launcher.js";

export const words: LauncherWords = {
  chat: "Chat",
  unread: "Chat, nuovo messaggio",
  notLoaded: "Non è stato possibile caricare la chat.",
  reload: "Ricarica la pagina",
};
