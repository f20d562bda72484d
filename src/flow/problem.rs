//! What is wrong with a flow, or looks wrong, and where.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    Error, ErrorCode,
    sentence::{filled, kinds},
};

pub(crate) type Result<T> = std::result::Result<T, Box<Problem>>;

/// An error or a warning about a flow. An editor can word it in any language from its `kind` and `args`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Problem {
    /// The code that it has as an [`Error`].
    pub code: ErrorCode,
    /// What is wrong, in English.
    pub message: String,
    /// The place in the flow, as in `steps[0].fields[1].type`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// What is wrong.
    pub kind: ProblemKind,
    /// The values for `{0}`, `{1}` and so on in the kind's sentence.
    pub args: Vec<String>,
    /// For an unknown name, the known one that was probably meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearest: Option<String>,
    /// For an unknown name, all the known ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known: Option<Vec<String>>,
}

kinds! {
    /// The kinds of [`Problem`], each with its English sentence. Their names are stable.
    pub enum ProblemKind;

    // The file.
    EmptyFile "the flow is empty: {0}",
    CutShort "the flow is cut short: {0}",
    NotJson "the flow is not valid JSON: {0}",
    NotAFlow "a flow is an object with an \"id\" and \"steps\"",
    TooLarge "a flow is at most 1 MiB",
    TooDeep "a flow nests at most {0} levels deep",
    NeedsFull "needs the full build",
    NeedsJinja "needs the build with Jinja, or the full one",

    // The type of a value.
    Missing "is missing; add \"{0}\"",
    Blank "must not be empty",
    EmptyList "is empty; add at least one",
    ExpectedBoolean "must be true or false",
    ExpectedString "must be text in double quotes",
    ExpectedText "must be text",
    ExpectedInteger "must be a whole number",
    ExpectedIntegerWithin "must be a whole number from {0} to {1}",
    ExpectedNumber "must be a number",
    ExpectedNumberWithin "must be a number from {0} to {1}",
    ExpectedNumberOrText "must be a number or a text",
    ExpectedDate "must be a date, YYYY-MM-DD",
    ExpectedTime "must be a time, HH:MM:SS",
    ExpectedDatetime "must be a date and time, YYYY-MM-DD HH:MM:SS",
    ExpectedList "must be a list",
    ExpectedObject "must be an object",
    ExpectedChoices "must be a list, or one text with commas",
    ExpectedReference "must be STEP_ID.NAME, inputs.NAME, memory.NAME or sys.NAME",
    ExpectedBinding "must be one of { \"value\": … }, { \"ref\": … } and { \"expr\": … }",
    ExpectedNow "must be \"now\", or like \"now+14d\" (m, h, d, w, mo, y)",
    ExpectedDuration "must be a duration like \"1d\" or \"30m\" (m, h, d, w, mo, y)",
    ExpectedLocale "must be a language tag, such as \"en\" or \"pt-BR\"",
    ExpectedUrl "must be an address that starts with http://, https:// or ${NAME}",
    ExpectedRedirect "must start with http:// or https:// and a host that is written out, as in https://example.org/",
    ExpectedOrigin "must be a site such as https://www.example.org, with no path, or *",
    ExpectedEmail "must be an e-mail address or ${NAME}",
    NotAnEmailField "must name a field that has \"format\": \"email\"",
    NotAReference "\"{0}\" is no reference; write STEP_ID.NAME, inputs.NAME, memory.NAME or sys.NAME",
    ExpectedResults "must be true, or an object with a \"webhook\" or an \"email\"",

    // Names. The unknown ones come with `nearest` and `known`.
    InvalidName "a name is 1 to 64 letters (a to z), digits, _ or -",
    InvalidVariableName "an input's name is letters, digits and _, and starts with no digit",
    ReservedName "JavaScript reserves this name; choose another",
    OutputName "is one of the step's own outputs; choose another",
    StepIdTaken "the id \"{0}\" is taken; give each step its own",
    FieldNameTaken "another field has this name; give each its own",
    ToolNameTaken "this name is taken; give each tool its own",
    ListedTwice "is listed twice; remove one",
    UnknownKey "unknown key \"{0}\"",
    UnknownValue "unknown value \"{0}\"",
    UnknownMessage "unknown message \"{0}\"",
    UnknownPlaceholder "unknown placeholder \"{0}\"",
    UnknownStep "unknown earlier step \"{0}\"",
    UnknownOutput "unknown name in {1}: \"{0}\"",
    UnknownMemory "unknown memory \"{0}\"",
    UnknownTool "unknown tool \"{0}\"",
    UnknownField "unknown field \"{0}\"",
    UnknownComparableField "unknown comparable field \"{0}\"",
    UnknownVariable "unknown variable (one of the step's \"inputs\") \"{0}\"",
    UnknownLocale "unknown locale \"{0}\"",

    // Languages.
    LocaleAndLocales "a flow takes either \"locale\" or \"locales\"",
    TooManyLocales "a flow has at most {0} locales",
    NeedsLocales "a text in several languages needs the flow's \"locales\"",
    MissingTranslation "has no text in \"{0}\"; add one",

    // Steps.
    TooManySteps "a flow has at most {0} steps",
    StepsTooDeep "steps nest at most {0} deep",
    TimesOrOver "a repeat takes either \"times\" or \"over\"",
    NothingToReview "a review needs an earlier questioner with fields",
    QuestionTooLong "a question has at most {0} characters",
    NeedsLabelsPlace "must hold {0}, where the missing labels go",
    DisplayNeedsRef "needs a \"ref\"",
    InvalidHeader "a header has no line breaks or control characters",

    // Fields.
    TooManyFields "a step has at most {0} fields",
    TooManyChoices "a field has at most {0} choices",
    NoChoices "lists no choice; add one, or remove \"enum\"",
    ChoiceListedTwice "\"{0}\" is listed twice; remove one",
    NeedsEnum "needs an \"enum\"",
    OnlyForStrings "is only for the type \"string\"",
    OnlyForFreeText "is only for the type \"string\", with no \"enum\"",
    OnlyForOpenText "is only for text with no \"enum\", \"pattern\" or \"verbatim\", and no format but \"name\"",
    ExpectedDays "must be under a day such as \"mon\", \"tue-sat\" or \"mon,wed\"",
    ExpectedHours "must be a range of times like \"09:00-17:30\"",
    ExpectedEvery "must be a duration like \"15m\" or \"1h\", of at most a day",
    ExpectedClosedDays "must be a day like \"2027-08-01\" or \"12-25\", or a first and a last with a / between",
    NeverOpen "is never open",
    TooManyItems "has more than {0} items",
    OnlyForTimes "is only for the type \"time\"",
    UnknownDateField "unknown date field \"{0}\"",
    OnlyForDates "is only for the types \"date\" and \"datetime\"",
    ScaleNeedsRange "is only for the type \"integer\", with numbers as \"min\" and \"max\", and no \"enum\"",
    ScalePoints "has from 2 to {0} points; change \"min\" or \"max\"",
    StarsFromOne "stars count from 1; set \"min\" to 1",
    OnlyForFiles "is only for the type \"file\"",
    NotForFiles "is not for the type \"file\"",
    ExpectedMediaType "must be a media type, such as \"image/*\" or \"application/pdf\"",
    FileGoesNowhere "nothing would keep the file; give the flow \"results\": true, or a tool",
    OnlyForOrderedTypes "is for numbers, dates and times; set \"type\", or use minLength and maxLength",
    BelowMinimum "must not be below \"{0}\"",
    InvalidPattern "is no valid pattern: {0}",
    InvalidDefault "breaks the field's own rules",
    FieldOrRef "a condition takes either \"field\" or \"ref\"",
    ExpectedDateOperand "must be a date like 2027-03-12, or \"now\", or like \"now+14d\" (m, h, d, w, mo, y)",
    ExpectedTimeOperand "must be a time like 14:30, or \"now\", or like \"now+2h\"",
    CircularConditions "these conditions form a circle; remove one",

    // Templates.
    InvalidTemplate "{0}",
    TemplateTooLong "a template with more Jinja than {{ name }} has at most {0} characters",
    RendersTooMuch "a template renders at most {0} characters",
    RunsTooLong "a template runs at most {0} instructions, and large values count as many",
    NoNamespace "namespace is not available; use filters such as sum, map or selectattr",

    // Warnings.
    NeverOfType "{0} can never match, since {1} is of the type \"{2}\"",
    NeverAChoice "{0} can never match, since it is not one of the values of {1}: {2}",
    NeverAList "{0} can never match, since {1} is a list of choices",
    Unreachable "never runs, since the flow has ended by then",
    WithheldFromConfirmation "{0} is a visitor's own text, so the confirmation shows \"…\" in its place",
    SlowPattern "is slow on long text, so it takes at most {0} characters; simplify it, or set maxLength",
    UntranslatedMessages "there are no built-in texts for {0}, so these are in English: {1}",
    MissingUrlArgument "lacks \"{0}\", which the tool's address takes",
    ArgumentOutsidePath "{0} is sent as it is written, since only the path takes arguments",
}

impl Problem {
    /// A problem at `path`, which is empty for the whole flow.
    pub(crate) fn new(kind: ProblemKind, path: &str, args: &[&str]) -> Box<Self> {
        let is_left_out = matches!(kind, ProblemKind::NeedsFull | ProblemKind::NeedsJinja);
        Box::new(Self {
            code: if is_left_out { ErrorCode::NeedsFull } else { ErrorCode::InvalidFlow },
            message: filled(kind.sentence(), args),
            path: (!path.is_empty()).then(|| path.to_owned()),
            kind,
            args: owned(args),
            nearest: None,
            known: None,
        })
    }

    /// A problem with an unknown name, which is the first of `args`, and advice drawn from the `known` ones.
    pub(super) fn unknown(kind: ProblemKind, path: &str, args: &[&str], known: &[&str]) -> Box<Self> {
        let mut args = args.to_vec();
        args[0] = shortened(args[0]);
        let mut problem = Self::new(kind, path, &args);
        problem.message.push_str(&advice(args[0], known));
        problem.nearest = nearest(args[0], known).map(str::to_owned);
        problem.known = Some(owned(known));
        problem
    }
}

impl From<Box<Problem>> for Error {
    fn from(problem: Box<Problem>) -> Self {
        Self { code: problem.code, message: problem.message, path: problem.path }
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Error::from(Box::new(self.clone())).fmt(formatter)
    }
}

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

/// Says that `word` is no known `what`, and offers the nearest of `known`, or else all of them.
pub(crate) fn unknown(what: &str, word: &str, known: &[&str]) -> String {
    let word = shortened(word);
    format!("unknown {what} \"{word}\"{}", advice(word, known))
}

/// As much of an unknown word as any name can have.
fn shortened(word: &str) -> &str {
    &word[..word.floor_char_boundary(64)]
}

fn advice(word: &str, known: &[&str]) -> String {
    match nearest(word, known) {
        Some(nearest) => format!("; did you mean \"{nearest}\"?"),
        None if known.is_empty() => "; there is none here, so add it first".to_owned(),
        None => format!("; use one of: {}", known.join(", ")),
    }
}

fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let distances = known.iter().map(|&known| (distance(word, known), known));
    let (distance, nearest) = distances.min_by_key(|(distance, _)| *distance)?;
    (distance <= 2 && distance < word.len()).then_some(nearest)
}

/// The edit distance, ignoring case.
fn distance(left: &str, right: &str) -> usize {
    let mut row: Vec<usize> = (0..=right.len()).collect();
    for left in left.bytes() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (index, right) in right.bytes().enumerate() {
            let replaced = diagonal + usize::from(!left.eq_ignore_ascii_case(&right));
            diagonal = row[index + 1];
            row[index + 1] = replaced.min(diagonal + 1).min(row[index] + 1);
        }
    }
    row[right.len()]
}
