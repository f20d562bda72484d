import type { LauncherWords } from "../en/launcher.js";

export const words: LauncherWords = {
  chat: "Chat",
  unread: "Chat, mensaje nuevo",
  notLoaded: "No se ha podido cargar el chat.",
  reload: "Recargar la página",
};
