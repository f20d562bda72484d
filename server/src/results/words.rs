//! The words of mail and of CSV files. They are not with the flows' texts, which every visitor downloads.

use askback::json::Value;

use super::record::ResultOutcome;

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
    pub remarks: &'static str,
    pub remark: &'static str,
    pub inputs: &'static str,
    pub time_zone: &'static str,
    pub replaces: &'static str,
    pub replaced_by: &'static str,
    pub correction: &'static str,
    pub correction_note: &'static str,
    pub digest_subject: &'static str,
    pub digest_note: &'static str,
    pub digest_rest: &'static str,
    page: &'static str,
    referrer: &'static str,
    incomplete: &'static str,
    unfinished: &'static str,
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
    remarks: "Remarks",
    remark: "Remark",
    inputs: "Inputs",
    time_zone: "Time zone of the answers",
    replaces: "Replaces",
    replaced_by: "Replaced by",
    correction: "corrected",
    correction_note: "The visitor finished this conversation again. These answers replace the earlier ones.",
    digest_subject: "digest of results ({})",
    digest_note: "Many results came in a short time, so this mail gathers those that had none of their own. The results page has each in full.",
    digest_rest: "More on the results page: {}",
    page: "Page",
    referrer: "Came from",
    incomplete: "Sent incomplete",
    unfinished: "Unfinished",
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
    remarks: "Remarques",
    remark: "Remarque",
    inputs: "Entrées",
    time_zone: "Fuseau des réponses",
    replaces: "Remplace",
    replaced_by: "Remplacé par",
    correction: "corrigé",
    correction_note: "Le visiteur a de nouveau terminé cette conversation. Ces réponses remplacent les précédentes.",
    digest_subject: "récapitulatif des résultats ({})",
    digest_note: "De nombreux résultats sont arrivés en peu de temps\u{a0}: ce message réunit ceux qui n’ont pas eu le leur. La page des résultats les donne en entier.",
    digest_rest: "Autres résultats sur la page des résultats\u{a0}: {}",
    page: "Page",
    referrer: "Site précédent",
    incomplete: "Envoyé incomplet",
    unfinished: "Inachevé",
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
    remarks: "备注",
    remark: "备注",
    inputs: "输入",
    time_zone: "回答所用时区",
    replaces: "替换的结果",
    replaced_by: "被替换为",
    correction: "已更正",
    correction_note: "访客再次完成了这次对话，以下回答取代之前的回答。",
    digest_subject: "结果汇总（{} 条）",
    digest_note: "短时间内收到了大量结果，本邮件汇总了未单独发送的结果。完整内容请见结果页面。",
    digest_rest: "另有 {} 条，请见结果页面。",
    page: "页面",
    referrer: "来自",
    incomplete: "已提交但不完整",
    unfinished: "未完成",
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

    pub fn name_of(&self, outcome: ResultOutcome) -> &'static str {
        match outcome {
            ResultOutcome::Completed => self.completed,
            ResultOutcome::Handoff => self.handoff,
            ResultOutcome::Incomplete => self.incomplete,
            ResultOutcome::Unfinished => self.unfinished,
        }
    }

    /// The label of a part of a result's `source`. The UTM keys are known by their own names.
    pub fn source_part(&self, key: &'static str) -> &'static str {
        match key {
            "page" => self.page,
            "referrer" => self.referrer,
            key => key,
        }
    }

    /// A label and its text.
    pub fn line(&self, label: &str, text: &str) -> String {
        format!("{label}{}{}", self.colon, indented(text))
    }

    /// A line for each name and its value.
    pub fn lines<'a>(&self, values: impl IntoIterator<Item = (&'a String, &'a Value)>) -> String {
        let line = |(name, value): (&String, &Value)| {
            self.line(name, &value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        values.into_iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

/// A text with its further lines indented, so that a visitor's line cannot pass for one of the server's.
pub fn indented(text: &str) -> String {
    let lines = text.split(['\n', '\r', '\u{2028}', '\u{2029}']).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\n    ")
}
