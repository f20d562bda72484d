import type { LauncherWords } from "../en/launcher.js";

export const words: LauncherWords = {
  chat: "Chat",
  unread: "Chat, nova mensagem",
  notLoaded: "Não foi possível carregar o chat.",
  reload: "Recarregar a página",
};
