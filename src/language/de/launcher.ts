import type { LauncherWords } from "../en/launcher.js";

export const words: LauncherWords = {
  chat: "Chat",
  unread: "Chat, neue Nachricht",
  notLoaded: "Der Chat konnte nicht geladen werden.",
  reload: "Seite neu laden",
};
