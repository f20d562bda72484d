/** The only words that are downloaded before the panel is opened. */
export interface LauncherWords {
  chat: string;
  unread: string;
  notLoaded: string;
  reload: string;
}

const ENGLISH = {
  chat: "Chat",
  unread: "Chat, new message",
  notLoaded: "The chat could not be loaded.",
  reload: "Reload the page",
};

const OTHERS: Record<string, LauncherWords> = {
  fr: {
    chat: "Discussion",
    unread: "Discussion, nouveau message",
    notLoaded: "La discussion n’a pas pu être chargée.",
    reload: "Recharger la page",
  },
  zh: { chat: "在线咨询", unread: "在线咨询，有新消息", notLoaded: "对话加载失败。", reload: "刷新页面" },
};

export const launcherWords = (language: string): LauncherWords => OTHERS[language] ?? ENGLISH;
