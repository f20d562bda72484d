import type { LauncherWords } from "../en/launcher.js";

export const words: LauncherWords = {
  chat: "Discussion",
  unread: "Discussion, nouveau message",
  notLoaded: "La discussion n’a pas pu être chargée.",
  reload: "Recharger la page",
};
