//! The vetoes: every reason for which the reader does not settle a reply.
//!
//! `tests/reading/vetoes.txt` has, for each, replies on which it must fire and replies on which it must not.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FieldId, text::Span};

/// Why a reply was not settled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// Some words are not accounted for.
    UnknownWords,
    /// It may hold the value of a free-text field.
    FreeText,
    /// It negates something.
    Negation,
    /// It doubts, or asks about a value.
    Doubt,
    /// It has two candidates for a field, or a value that fits two fields or has two meanings.
    Ambiguous,
    /// It contradicts itself, or names a day that does not exist.
    Contradiction,
    /// The step has `constraints`, which only a model can apply.
    Constraints,
}

/// Which values a veto keeps from being taken when there is no model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// Its own field's, and those in its clause that nothing ties to their fields.
    Loose,
    /// Its own field's, which has so few readings that they are asked back.
    AsksBack,
    /// Those in its clause, which may be asked back.
    Hedges,
    /// Those in its clause.
    Clause,
    /// All of them.
    Reply,
}

macro_rules! vetoes {
    ($($veto:ident $reason:ident $reach:ident $text:literal)*) => {
        /// A named reason for not settling a reply.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Veto { $(#[doc = $text] $veto),* }

        impl Veto {
            /// Every veto.
            pub const ALL: &[Self] = &[$(Self::$veto),*];

            /// The kind of reason that it is.
            pub fn kind(self) -> Reason {
                match self { $(Self::$veto => Reason::$reason),* }
            }

            /// Why it fires, in one line.
            pub fn reason(self) -> &'static str {
                match self { $(Self::$veto => $text),* }
            }

            pub(super) fn reach(self) -> Reach {
                match self { $(Self::$veto => Reach::$reach),* }
            }

            fn variant(self) -> &'static str {
                match self { $(Self::$veto => stringify!($veto)),* }
            }
        }
    };
}

vetoes! {
    // The reply as a whole.
    TooLong UnknownWords Reply "It has too many words or values to account for."
    NoAnswer UnknownWords Loose "It gives no value."

    // Words that are left over.
    UnknownWords UnknownWords Loose "These words are not accounted for."
    MayBeFreeText FreeText Loose "This may be the value of a free-text field."
    Qualified UnknownWords Clause "A bound, a sign or a comparison stands beside a value."
    Described UnknownWords Hedges "Something is said about a value, which may rule it out."
    OtherPlans Ambiguous Clause "What the visitor has on a day may be why that day will not do."
    OtherPeople UnknownWords Loose "More people are named beside the number of people."
    EverydayChoice UnknownWords Loose "This everyday word is also a choice."
    Slip UnknownWords AsksBack "This is nearly the name of a choice."
    UnsureName FreeText AsksBack "This may be the name, or only a part of it."
    PartOfMore UnknownWords AsksBack "Something that was not read touches this value, or may belong to it."

    // Doubts and questions.
    Hedged Doubt Hedges "It is unsure, or sets a condition."
    Alternatives Doubt AsksBack "It gives alternatives."
    Question Doubt Hedges "It asks a question."

    // Yes, no and negation.
    Negated Negation Clause "It negates something, and not plainly one field."
    TakenBack Negation Reply "A no after a value takes that value back."
    Unavailable Negation Clause "It says that a value is not free."
    YesAndNo Contradiction Loose "It says both yes and no."
    UnfinishedBut Contradiction Loose "No value follows its \"but\"."
    NotAskedFor Negation Clause "It names a yes/no field without plainly wanting or refusing it."
    UnclearYes Ambiguous Loose "It is unclear what its yes or no is about."
    MayDecline Ambiguous Loose "Here a yes may mean no: \"I'm fine\", or an answer to \"do you mind?\"."
    GoodNews Ambiguous Loose "Good news is no yes to a question of fact."
    Wishful Doubt Loose "It only wishes or supposes that something is right."

    // Which field a value is for.
    NoField Ambiguous Loose "No field takes this value."
    TwoFields Ambiguous Loose "This value fits more than one field."
    TwoValues Ambiguous AsksBack "It gives one field more than one value."
    CorrectionOrAnswer Ambiguous Loose "This may change an earlier answer, or answer the question."
    UnmarkedChange Ambiguous AsksBack "This would change an answer that the reply neither names nor corrects."
    OldAndNew Ambiguous Clause "These may be one field's old and new values, or two fields' values."
    ListChange Ambiguous Loose "It may add to a list, or replace it."

    // Numbers.
    NumberOrMoment Ambiguous Loose "This number may be a count, or an hour, a day or a position."
    NotACount Ambiguous Loose "This number names, bounds or thanks, and may count nothing."
    Estimate Ambiguous Clause "Two numbers in a row are an estimate, or one number that was cut in two."
    SpeakerLeftOut Ambiguous Loose "This number of people may leave the speaker out."
    UnclearScale Ambiguous Loose "This number may or may not be in the thousands that its field counts in."
    GroupedDigits Ambiguous Loose "This may be a thousand, or one with decimals."

    // Dates and times.
    OpenHour Ambiguous AsksBack "This hour may be in the morning or in the evening."
    TwoDays Ambiguous AsksBack "People mean either of two days by this."
    DateOrder Ambiguous AsksBack "Either of these numbers may be the month, and the locale names no region."
    NoYear Ambiguous Loose "This date needs its year."
    VagueMoment Ambiguous Loose "This names no one day or time."
    NoSuchMoment Contradiction Loose "This day or time does not exist, or its parts disagree."
    UnclearStart Ambiguous Loose "It is unclear which moment this counts from."
    ClockChange Ambiguous Loose "The clocks change within these hours."

    // Choices, addresses and names.
    NoSuchChoice Ambiguous Loose "No choice has this number or moment."
    SeveralChoices Ambiguous AsksBack "This fits more than one choice."
    RangeOfChoices Ambiguous AsksBack "This may mean the choices in between too."
    Remark Ambiguous Loose "This choice may be a remark, or the name of a time zone."
    DateAsPhone Ambiguous Loose "These digits are a date as well as a telephone number."
    SplitAddress Ambiguous Loose "The word before this address may be a part of it."
    WholeName Ambiguous Loose "This may be a whole name, where only a part of one is asked for."

    // The summary.
    UnclearChange Ambiguous Loose "It is unclear whether it accepts the summary, or what it would change."
}

impl Veto {
    /// Its name in tests and in an inspection, in `snake_case`.
    pub fn name(self) -> String {
        let mut name = String::new();
        for letter in self.variant().chars() {
            name.extend((letter.is_ascii_uppercase() && !name.is_empty()).then_some('_'));
            name.push(letter.to_ascii_lowercase());
        }
        name
    }

    pub(super) fn at(self, span: Span) -> Fired {
        Fired { veto: self, span, field: None }
    }
}

/// A veto that has fired.
#[derive(Debug, Clone, Copy)]
pub(super) struct Fired {
    pub veto: Veto,
    pub span: Span,
    /// The field whose value it is about, if that is known.
    pub field: Option<FieldId>,
}

impl Fired {
    pub fn on(self, field: FieldId) -> Self {
        Self { field: Some(field), ..self }
    }
}

/// A veto that has fired, for a flow's author.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Objection {
    /// The veto's name.
    pub name: String,
    /// Why it fires, in English.
    pub reason: String,
    /// The words that it fired on.
    pub text: String,
}
