/** The page's own text, by language. */
export const PAGES = {
  en: {
    title: "One conversation,\nvalidated data.",
    preview: "Open the flow editor →",
    browser: "In the browser",
    server: "With tools, on the server",
    result: "What your site receives",
    calls: "Model calls: ",
  },
  fr: {
    title: "Une conversation,\ndes données validées.",
    preview: "Ouvrir l’éditeur de flows →",
    browser: "Dans le navigateur",
    server: "Avec des outils, sur le serveur",
    result: "Ce que reçoit votre site",
    calls: "Appels au modèle\u00a0: ",
  },
  zh: {
    title: "用一段对话，\n拿到校验过的数据。",
    preview: "打开流程编辑器 →",
    browser: "在浏览器中运行",
    server: "调用工具，在服务器上运行",
    result: "您的网站收到的数据",
    calls: "模型调用：",
  },
};

export type Language = keyof typeof PAGES;

/** An example flow in one of its languages. */
export interface Example {
  id: string;
  lang: Language;
  heading: string;
  lead: string;
  notice: string;
}

/** The first of each language is the one that the page opens on. */
export const EXAMPLES: [Example, ...Example[]] = [
  {
    id: "support-ticket",
    lang: "en",
    heading: "Contact support",
    lead: "Press a button, or answer in your own words. What is certain is settled in the browser, and only the rest goes to the model.",
    notice: "This is a demo: no ticket is filed.",
  },
  {
    id: "plumber",
    lang: "en",
    heading: "Ask for a quote",
    lead: "Describe the problem, add a photo, and pick a weekday for the visit. Try a Sunday, or say that it is an emergency.",
    notice: "This is a demo: no plumber will come. Do not give real details.",
  },
  {
    id: "survey",
    lang: "en",
    heading: "Give your feedback",
    lead: "Press a score, or type “8/10” and “four stars”. The results page works out the net promoter score.",
    notice: "This is a demo: your answers stay on this server.",
  },
  {
    id: "restaurant",
    lang: "fr",
    heading: "Réserver une table",
    lead: "Cliquez, ou écrivez «\u00a0samedi à 20h pour quatre personnes\u00a0». Ce qui est certain se règle dans le navigateur, le reste va au modèle.",
    notice: "Ceci est une démonstration\u00a0: aucune table n’est réservée.",
  },
  {
    id: "meeting-room",
    lang: "zh",
    heading: "会议室预订",
    lead: "点选，或者直接说“明天下午两点半，A102，六个人”。能确定的回答在浏览器里当场处理，拿不准的才交给模型。",
    notice: "这是演示，不会真的预订会议室。",
  },
  {
    id: "hotel",
    lang: "en",
    heading: "Book a room",
    lead: "Rooms and prices come from a tool. Ask about pets or parking on the way, go back, or change your dates in the review.",
    notice: "This is a demo: no room is booked.",
  },
  {
    id: "hotel",
    lang: "fr",
    heading: "Réserver une chambre",
    lead: "Les chambres et les prix viennent d’un outil. Posez une question sur les animaux ou le parking, revenez en arrière, ou changez vos dates dans le récapitulatif.",
    notice: "Ceci est une démonstration\u00a0: aucune chambre n’est réservée.",
  },
  {
    id: "claim",
    lang: "en",
    heading: "Make a claim",
    lead: "A tool checks the policy, and the questions follow your answers. The IBAN is masked, and never reaches a model.",
    notice: "This is a demo: no claim is filed. Do not give real details.",
  },
  {
    id: "clinic",
    lang: "en",
    heading: "Book an appointment",
    lead: "One tool lists the free times, and another books yours. If that time has just been taken, you are asked again.",
    notice: "This is a demo: no appointment is made.",
  },
  {
    id: "site-agent",
    lang: "fr",
    heading: "Réserver une salle",
    lead: "Un agent consulte les salles, vous pose ses questions et réserve. Cet exemple a besoin d’un modèle\u00a0: lancez le serveur avec ASKBACK_LLM_URL.",
    notice: "Ceci est une démonstration\u00a0: aucune salle n’est réservée.",
  },
  {
    id: "document",
    lang: "zh",
    heading: "生成文档",
    lead: "说出名称和内容，工具会生成一份 Word 文档，并给出下载链接。",
    notice: "这是演示，文档只保存在本机。",
  },
];
