export const words = {
  chat: "Chat",
  unread: "Chat, new message",
  notLoaded: "The chat could not be loaded.",
  reload: "Reload the page",
};

/** The only words that the widget needs before its panel is opened. */
export type LauncherWords = typeof words;
