//! The word classes. The grammar is written over these, and each language lists its words under them.

use chrono::Weekday;

use super::{
    Word,
    payload::{
        AllOf, ArticleUse, ButUse, Direction, FromUse, Hours, NotUse, OrUse, Payload, People, SeatUse,
        StopUse, Strength, TheUse, TimeUnit, ToUse,
    },
};

/// Each class is a name. One with a payload also has its type, and the method of [`Word`] that gives it.
macro_rules! classes {
    ($($(#[$doc:meta])* $class:ident $(($payload:ty) => $method:ident)?,)*) => {
        /// What a word can do. A word may be in several classes.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Class { $($(#[$doc])* $class),* }

        /// One of a word's classes, with what the word means there.
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub enum Sense { $($class $(($payload))?),* }

        impl Sense {
            pub const fn class(self) -> Class {
                match self { $(Self::$class { .. } => Class::$class),* }
            }

            /// The sense that a word list spells so. `step` is how far along a line that counts up the word is.
            pub fn parse(name: &str, payload: &str, step: u32) -> Option<Self> {
                let mut names = concat!($(stringify!($class), " "),*).split(' ');
                let class = [$(Class::$class),*].into_iter().find(|_| names.next() == Some(name))?;
                Some(match class { $(Class::$class => Self::$class $((<$payload>::parse(payload, step)?))?),* })
            }
        }

        impl Word {
            $($(pub fn $method(&self) -> Option<$payload> {
                self.senses.iter().find_map(|sense| if let Sense::$class(payload) = sense { Some(*payload) } else { None })
            })?)*
        }
    };
}

classes! {
    // Words that carry no value.

    /// In no list: it stands where a value was, among the words that are left.
    Placed,
    /// In no list: all of a name that the tagger found.
    Name,
    /// Grammar that changes nothing, even beside a negation: "it", "is", "really".
    Neutral,
    /// Greetings, thanks and hesitations.
    Polite,
    /// "thanks", beside which "a million" counts nothing.
    Thanks,
    /// Everyday verbs of asking and arranging: "book", "find", "stay".
    Filler,
    /// A filler about looking into things, which puts off a yes: "check", "show".
    Seek,
    /// "is", "very": what follows describes what came before.
    Copula,
    /// "want", "need": a yes to an offer, and a no when negated.
    Want,
    /// "have": owning a thing is not asking for it.
    Have,
    /// An everyday thing that is booked or bought.
    Noun,
    /// A word that is listed only for its synonyms. Like an unknown word, it must echo a field.
    Term,
    /// A label's word for a proper name or a place, which no everyday noun can be the value of.
    Proper,
    /// A label's word for what takes a sentence to describe: "problem", "allergies", "address".
    Describes,
    /// A label's word for a birth, whose date needs its year.
    Birth,
    /// A label's word for a category, which any everyday noun can be the value of.
    Kind,

    // The joints of a sentence.

    /// Punctuation that ends a clause.
    Break,
    /// "because": it opens a clause that gives a reason.
    Because,
    /// "and".
    And,
    /// "but", "wait": a value must follow.
    But(ButUse) => but,
    /// "also": beside a yes to the summary, it asks for more.
    Also,
    /// "or".
    Or(OrUse) => or,
    /// "with".
    With,
    /// "add": harmless only beside a yes/no field's name, or as an echo of the question.
    Add,
    /// "for", as in "for two".
    For,
    /// "pendant": what follows is a length of time, and no time of day.
    During,
    /// "of".
    Of,
    /// "the", "my".
    The(TheUse) => the,
    /// "that", which makes a pronoun of "one".
    Demonstrative,
    /// "from".
    From(FromUse) => from,
    /// "to".
    To(ToUse) => to,
    /// Bounds and comparisons, harmless only as an echo of a field's label: "before", "maximum".
    Qualifier,
    /// "only", "as long as": after a yes, it sets a condition.
    Limit,
    /// "plus", before more people.
    Plus,
    /// "not counting", by which a number of people leaves some out.
    Uncounted,
    /// "too", before what rules a value out: "too cold".
    Excess,
    /// "cheapest", "oldest": the one with the least or the most of a measure, whose class it is in too.
    Extreme(Direction) => extreme,
    /// "Another", "else": a question with it asks whether there is more.
    More,
    /// "That's all", which answers such a question.
    Enough,

    // Changing an answer.

    /// "change", "make it".
    Change,
    /// A change that only the new value follows: "make it", and not "move".
    Becomes,
    /// "instead of": what follows is withdrawn.
    Instead,
    /// "I meant", "actually": the reply may be about an earlier answer.
    Corrects(Strength) => corrects,
    /// "remove".
    Remove,

    // Which of two like fields is meant.

    /// "start", "pick up", "origin".
    Start,
    /// "end", "return", "destination".
    End,
    /// "leave": the start of a journey, but the end of a stay.
    Depart,
    /// "arrive": the reverse.
    Arrive,

    // Agreeing and refusing.

    /// "yes".
    Yes,
    /// "fine", "go ahead": a yes to an offer, unless it is negated or describes something.
    Good,
    /// "correct": a `Good` word that is also a yes to a question of fact.
    True,
    /// "sure": negated, it is a doubt and not a no.
    Sure,
    /// "I'm fine": it accepts a summary, but may decline an offer.
    Content,
    /// A yes or a no only when it stands alone: "y".
    Lone(bool) => lone,
    /// "no".
    No,
    /// "wrong".
    Bad,
    /// "not".
    Not(NotUse) => not,
    /// "without".
    Without,
    /// "wish", "could": praise beside it is no yes.
    Unreal,
    /// "booked", "full": said of a value, it rules that value out.
    Unavailable,

    // Doubting and asking.

    /// "maybe": never settled.
    Doubt,
    /// "if": a doubt about the clause before it too.
    If,
    /// "what", "how".
    QuestionWord,
    /// A question mark, or a particle that stands for one.
    QuestionMark,
    /// A verb that makes a question when it opens a clause: "is".
    QuestionVerb,
    /// "could you": a question in form only.
    Request,
    /// "how about": it puts forward a number or a moment, but may only ask about a choice.
    Propose,
    /// "mind": in a question, it turns yes and no around.
    Mind,

    // Replies that are no answer.

    /// "cancel".
    Stop(StopUse) => stop,
    /// What one quits: "talking", "this form".
    Activity,
    /// An `Activity` that is harmless anywhere, and may be what the visitor came to cancel: "my order".
    Order,
    /// "skip", "I don't know".
    Skip,
    /// "No preference", which skips a field that may be skipped.
    Indifferent,
    /// "go back".
    Back,
    /// "a human", "an adviser".
    Human,
    /// "who": in a question, it makes an answer of a word for a person.
    Who,
    /// "Anyone", which need not be repeated: "nobody was hurt" names the field "anyone hurt".
    Anyone,
    /// "talk to": it makes a `Human` of "a person".
    Talk,
    /// "why", "what do you mean".
    Help,
    /// "hang on".
    Pause,

    // Names and addresses.

    /// What comes before a name: "call me", "I'm".
    NameLead,
    /// "name".
    NameWord,
    /// "surname": a label's word for a part of a name.
    NamePart,
    /// "live", before an address.
    Dwells,
    /// A small word within a name: "van", "de".
    Particle,
    /// What comes before a telephone number's extension.
    Extension,

    // Numbers and positions.

    /// A number below a hundred.
    Number(u32) => number,
    /// "hundred", "dozen".
    Scale(u32) => scale,
    /// A scale that needs a number before it: "k".
    Times(u32) => times,
    /// A scale only in an amount of money: the "M" of "$1.5M".
    Magnitude(u32) => magnitude,
    /// A part of a unit of money, in hundredths: "cents".
    Cents(u32) => cents,
    /// "and" inside a number.
    Joiner,
    /// The decimal point, in words.
    Point,
    /// "minus".
    Minus,
    /// "half", before a scale or after a number.
    Half,
    /// "a", "one".
    Article(ArticleUse) => article,
    /// "none": zero, as a whole answer.
    Nothing,
    /// "just me": one person.
    Alone,
    /// "I".
    Speaker,
    /// "me and", "and me".
    WithSpeaker,
    /// "wife", "colleague": an adult who comes with the speaker.
    Companion,
    /// A `Companion` that needs its number: "friends".
    Several,
    /// "third".
    Ordinal(u32) => ordinal,
    /// What makes an ordinal of the digits before it: "rd".
    Nth,
    /// What makes a position of the number after it, counting ahead from the start or back from the end.
    Rank(Direction) => rank,
    /// A position counted from the end: "last" is 1.
    Final(u32) => place_from_end,
    /// "option", "number": beside it, a number is a position.
    Item,
    /// "all", "both".
    All(AllOf) => all,
    /// A character that is spelt out: "dot".
    Symbol(char) => symbol,
    /// "double", before a digit that is spelt out.
    Repeat(u32) => repeat,

    // What numbers count and what fields hold.

    /// A measure word, which says nothing of what is counted.
    Counter,
    /// "how many", "number of".
    Quantity,
    /// "guests", "adults".
    Person(People) => person,
    /// "ticket", "table".
    Seat(SeatUse) => seat,
    /// "star", "point": what a rating is counted in.
    Rating,
    /// "out of", before the highest rating.
    OutOf,
    /// "I am": a bare number after it is an age.
    Aged,
    /// A unit of time.
    Duration(TimeUnit) => duration,
    /// Any other unit: "euro", "kg". It is also in the class of what it measures.
    Unit,
    /// "price", "euro".
    Money,
    /// "weight", "kg".
    Weight,
    /// "height", "km".
    Distance,
    /// "age", "years old".
    Age,
    /// "how long".
    Length,
    /// "phone".
    Phone,
    /// "e-mail".
    Email,
    /// "date", "day".
    Date,
    /// "time".
    Time,

    // Dates and times.

    /// What may stand between the parts of a moment: "on", "the", a comma.
    Link,
    /// "now".
    Now,
    /// A day, counted from today.
    Day(i32) => day,
    Weekday(Weekday) => weekday,
    /// A month. January is 1.
    Month(u32) => month,
    /// How many weeks, months or years on: "last" is -1, "this" 0 and "next" 1.
    Shift(i32) => shift,
    /// "this", before a weekday.
    This,
    /// The nearest such weekday: "coming".
    Coming(Direction) => coming,
    /// What comes before a duration that is counted from now: "in", "il y a".
    Within(Direction) => within,
    /// What comes after one: "later", "ago".
    Later(Direction) => later,
    /// What stands beside a duration that moves a moment already given: "later", "earlier", "推迟".
    Moves(Direction) => moves,
    /// "lunar": the reply's date is in another calendar.
    Calendar,
    /// What makes a day of the month of the number after it: "le".
    OnThe,
    /// What makes a day of the month of the number before it.
    DayMark,
    /// The same for a month.
    MonthMark,
    /// The same for a year.
    YearMark,
    /// "at": the number after it is an hour.
    At,
    /// "around".
    About,
    /// "o'clock", with the hours that it puts on the 24-hour clock.
    Oclock(Hours) => oclock,
    /// "noon", with its hour.
    Noon(u32) => noon,
    /// "half", "quarter", in minutes.
    Fraction(u32) => fraction,
    /// "past" or "to", between minutes and their hour.
    Past(Direction) => past,
    /// "after", "before": with a time, it opens or closes a window.
    Bound(Direction) => bound,
    /// "moins", before minutes that are taken from the hour.
    Less,
    /// A part of the day.
    Period(Hours) => period,
    /// A part of the day that stands only after an hour: "pm".
    Meridiem(Hours) => meridiem,
    /// A meal, with its usual hours.
    Meal(Hours) => meal,
}
