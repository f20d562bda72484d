import type { LauncherWords } from "../en/launcher.js";

export const words: LauncherWords = {
  chat: "チャット",
  unread: "チャット、新着メッセージあり",
  notLoaded: "チャットを読み込めませんでした。",
  reload: "ページを再読み込み",
};
