//! Everything that an importer says, as kinds that an editor can word in its own language.

use schemars::JsonSchema;
use serde::Serialize;

macro_rules! remarks {
    ($($kind:ident $sentence:literal,)*) => {
        /// The kinds of an importer's sentences, each with its English one. Their names are stable.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Remark {
            $(#[doc = $sentence] $kind,)*
        }

        impl Remark {
            pub(super) fn sentence(self) -> &'static str {
                match self {
                    $(Self::$kind => $sentence,)*
                }
            }
        }
    };
}

remarks! {
    // Why a file is refused.
    FileTooLarge "The file is larger than 32 MiB, the most that can be imported.",
    NotUnicode "The file is neither UTF-8 nor UTF-16. Save it as UTF-8.",
    FileEmpty "The file is empty.",
    NotText "The file is not text. Unpack it if it is an archive.",
    Markup "The file is HTML or XML, not JSON or YAML. Save the raw file instead.",
    JsonCutShort "The file is cut short: it ends on line {0} in the middle of its JSON.",
    InvalidJson "The file is not valid JSON: {0}.",
    InvalidYaml "The file is neither JSON nor valid YAML: {0} on line {1}.",
    AliasLoop "A YAML alias refers to itself on line {0}.",
    YamlTooDeep "The YAML nests too deep on line {0}.",
    AliasesTooLarge "YAML aliases expand to more than 8 MiB on line {0}.",
    NoSuchPart "The file has no part \"{0}\". It has: {1}.",
    NoOperation "This OpenAPI file has no operation with parameters or a request body.",
    NoQuestioner "This workflow has no Questioner node.",
    Transcript "This is a saved transcript, not a flow. Replay it with `askback test`.",
    UnknownFormat "This is not a flow, which has \"steps\", nor a JSON Schema with \"properties\", a tool definition, \
        an OpenAPI operation, an MCP elicitation request or an AgentArts / openJiuwen export.",
    UrlElicitation "This elicitation sends the user to a URL. Only the form mode can be a flow.",
    NoRequestedSchema "This elicitation has no \"requestedSchema\".",
    NoPlainProperty "No property of this elicitation is a string, number, boolean or enum.",
    NothingToAsk "Nothing in it can be asked for.{0}",

    // Notes.
    OtherParts "Only this part was imported. The file also has: {0}.",
    MoreNotes "{0} more notes are not listed.",
    LeftOut "Left out: {0}.",
    RequiredLeftOut "Left out, though it is required: {0}.",
    ParameterLeftOut "A parameter was left out: {0}.",
    Refused "Left out ({0}).",
    KeyRefused "\"{0}\" was left out ({1}).",
    NotANumber "\"{0}\" was left out: it is not a number.",
    NoParameter "It has no parameter that a field can hold.",
    NoneRequired "None of its fields is required, so none is asked for by name. Mark those that you need.",
    LocalDatetime "Its value is a local YYYY-MM-DD HH:MM:SS, without the offset of a \"date-time\".",
    Flattened "Fields are flat, so each of its properties is a field.",
    Counted "The visitor says how many there are, up to {0}, and then gives each.",
    Renamed "Its field is named \"{0}\".",
    AlternativesLeftOut "Its alternatives (\"oneOf\" or \"anyOf\") were left out.",
    AlternativesUnchecked "Its alternatives (\"oneOf\" or \"anyOf\") are not checked.",
    Unchecked "\"{0}\" is not checked.",
    CountUnchecked "\"{0}\" ({1}) is not checked.",
    FormatUnchecked "The format \"{0}\" is not checked.",
    ConditionUnchecked "A condition's rules for \"{0}\" are not checked.",
    Conditional "It is asked for, and kept, only where \"{0}\" requires it.",
    RequirementUnchecked "That \"{0}\" may require it is not checked.",
    OtherPropertiesLeftOut "Its other properties were left out: the schema is too large.",
    OneType "Of its types, only \"{0}\" is accepted.",
    LatinAddress "Only an address in Latin letters is accepted.",
    WebAddress "The format \"{0}\" now accepts only http and https addresses.",
    InclusiveBound "\"{0}\" became \"{1}\", which accepts {2} itself.",
    UnseenDefault "Its default was left out, since only what the user saw may be sent.",
    BranchesLeftOut "Branches were left out, so every questioner runs, one after another.",
    BecameInput "Its source was left out, so it is now the flow's input \"{0}\".",
    ValidatorUnchecked "The validator \"{0}\" is not checked.",
    DateFormatUnchecked "The date format \"{0}\" is not checked.",
    OtherDateFormat "Its value is written as {0}, not {1}.",
    ModelLeftOut "The model \"{0}\" was left out, so the server's own is used.",
    AssistanceLeftOut "Assisted recognition was left out.",
    RewritingLeftOut "The service that rewrites replies was left out.",
    ExampleLeftOut "The example \"{0}\" was left out: it is not a query with JSON values for this node's outputs.",

    // Why something is left out.
    TooManySteps "a flow has at most {0} steps",
    TooManyFields "a step has at most {0} fields",
    NotAnObject "it is not an object with named properties",
    BareObject "it is an object with no named properties",
    ReadOnly "it is read-only",
    ContainsItself "it contains itself",
    NestsTooDeep "it nests more than {0} objects deep",
    EmptyItems "its items have no property that a field can hold",
    Uncountable "its items cannot be counted",
    OpenList "a field holds a list only of listed choices",
    SeveralShapes "it may have several shapes (\"oneOf\" or \"anyOf\")",
    UnknownType "no field has the type \"{0}\"",
    File "it is a file",
    NotForVisitors "a {0} is not for a visitor to give",
    NoSchema "it has no schema",
    ReferenceLoop "its references form a loop",
    TooManySchemas "the file expands to more than {0} schemas",
    OtherFile "it refers to another file, {0}",
    MissingTarget "it refers to {0}, which is not in the file",
    OtherNode "its type is {0}, not Questioner",
    ExtractionOff "the node has parameter extraction switched off",

    // Within a sentence.
    AndMore "{0} and {1} more",
    Noted "{0}: {1}",
}
