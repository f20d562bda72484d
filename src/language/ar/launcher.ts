import type { LauncherWords } from "../en/launcher.js";

export const words: LauncherWords = {
  chat: "المحادثة",
  unread: "المحادثة، رسالة جديدة",
  notLoaded: "تعذّر تحميل المحادثة.",
  reload: "إعادة تحميل الصفحة",
};
