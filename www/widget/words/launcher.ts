/** The only words that are downloaded before the panel is opened. */
export const LAUNCHER_WORDS = {
  en: { chat: "Chat", notLoaded: "The chat could not be loaded. Check your connection and reload the page." },
  fr: {
    chat: "Discussion",
    notLoaded: "La discussion n’a pas pu être chargée. Vérifiez votre connexion et rechargez la page.",
  },
  zh: { chat: "在线咨询", notLoaded: "对话加载失败，请检查网络后刷新页面。" },
};
