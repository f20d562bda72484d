//! The words of mail and of CSV files. They are not with the flows' texts, which every visitor downloads.

use askback::Outcome;

pub struct Words {
    pub id: &'static str,
    pub time: &'static str,
    pub outcome: &'static str,
    pub language: &'static str,
    pub other_answers: &'static str,
    pub output: &'static str,
    pub transcript: &'static str,
    pub visitor: &'static str,
    pub assistant: &'static str,
    completed: &'static str,
    handoff: &'static str,
    /// What follows a label.
    colon: &'static str,
    /// Spreadsheets that write 1,5 for one and a half expect semicolons between cells.
    pub decimal_comma: bool,
}

const EN: Words = Words {
    id: "ID",
    time: "Received",
    outcome: "Outcome",
    language: "Language",
    other_answers: "Other answers",
    output: "Output",
    transcript: "Conversation",
    visitor: "Visitor",
    assistant: "Assistant",
    completed: "Completed",
    handoff: "Asked for a person",
    colon: ": ",
    decimal_comma: false,
};

const FR: Words = Words {
    id: "Identifiant",
    time: "Reçu le",
    outcome: "Issue",
    language: "Langue",
    other_answers: "Autres réponses",
    output: "Sortie",
    transcript: "Conversation",
    visitor: "Visiteur",
    assistant: "Assistant",
    completed: "Terminé",
    handoff: "A demandé un conseiller",
    colon: "\u{a0}: ",
    decimal_comma: true,
};

const ZH: Words = Words {
    id: "编号",
    time: "提交时间",
    outcome: "结果",
    language: "语言",
    other_answers: "其他回答",
    output: "输出",
    transcript: "对话记录",
    visitor: "访客",
    assistant: "助手",
    completed: "已完成",
    handoff: "请求人工",
    colon: "：",
    decimal_comma: false,
};

impl Words {
    /// The words for a language tag, or else the English ones.
    pub fn of(tag: &str) -> &'static Self {
        match tag.split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "fr" => &FR,
            "zh" => &ZH,
            _ => &EN,
        }
    }

    pub fn name_of(&self, outcome: Outcome) -> &'static str {
        if outcome == Outcome::Handoff { self.handoff } else { self.completed }
    }

    /// A label and its text. Further lines are indented, so that a visitor's cannot pass for another label's.
    pub fn line(&self, label: &str, text: &str) -> String {
        let lines: Vec<&str> = text.split(['\n', '\r']).filter(|line| !line.is_empty()).collect();
        format!("{label}{}{}", self.colon, lines.join("\n    "))
    }
}
