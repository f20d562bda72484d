import type { LauncherWords } from "../en/launcher.js";

export const words: LauncherWords = {
  chat: "在线咨询",
  unread: "在线咨询，有新消息",
  notLoaded: "对话加载失败。",
  reload: "刷新页面",
};
