const meetingRoom = {
  lang: "zh",
  heading: "会议室预订",
  title: "用一段对话，\n拿到校验过的数据。",
  lead: "点选，或者直接说“明天下午两点半，A102，六个人”。能确定的回答在浏览器里当场处理，拿不准的才交给模型。",
  notice: "这是演示，不会真的预订会议室。",
  preview: "打开流程编辑器 →",
  result: "您的网站收到的数据",
  calls: "模型调用：",
};

/** The page's text for each example flow, by the flow's id. */
export const EXAMPLES: Record<string, Example> = {
  "meeting-room": meetingRoom,
  restaurant: {
    lang: "fr",
    heading: "Réserver une table",
    title: "Une conversation,\ndes données validées.",
    lead: "Cliquez, ou écrivez «\u00a0demain à 20h pour quatre personnes\u00a0». Ce qui est certain se règle dans le navigateur, le reste va au modèle.",
    notice: "Ceci est une démonstration\u00a0: aucune table n’est réservée.",
    preview: "Ouvrir l’éditeur de flows →",
    result: "Ce que reçoit votre site",
    calls: "Appels au modèle\u00a0: ",
  },
  "support-ticket": {
    lang: "en",
    heading: "Contact support",
    title: "One conversation,\nvalidated data.",
    lead: "Press a button, or answer in your own words. What is certain is settled in the browser, and only the rest goes to the model.",
    notice: "This is a demo: no ticket is filed.",
    preview: "Open the flow editor →",
    result: "What your site receives",
    calls: "Model calls: ",
  },
};

export type Example = typeof meetingRoom;
