//! The word classes. The grammar is written over these, and each language lists its words under them.

macro_rules! classes {
    ($($(#[$doc:meta])* $class:ident)*) => {
        /// What a word can do. A word may be in several classes, with a number for each.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Class { $($(#[$doc])* $class),* }

        impl Class {
            /// The class that a word list calls `name`.
            pub fn named(name: &str) -> Option<Self> {
                let mut names = concat!($(stringify!($class), " "),*).split(' ');
                [$(Self::$class),*].into_iter().find(|_| names.next() == Some(name))
            }
        }
    };
}

classes! {
    // Words that carry no value.

    /// In no list: the words of a value become this once a field has taken it.
    Taken
    /// Grammar that changes nothing, even beside a negation: "it", "is", "really".
    Light
    /// Greetings, thanks and hesitations.
    Polite
    /// Everyday verbs of asking and arranging: "book", "find", "stay".
    Filler
    /// A filler about looking into things, which puts off a yes: "check", "show".
    Seek
    /// "is", "very": what follows describes what came before.
    Copula
    /// "want", "need": a yes to an offer, and a no when negated.
    Want
    /// "have": owning a thing is not asking for it.
    Have
    /// An everyday thing that is booked or bought.
    Noun
    /// A word that is listed only for its synonyms. Like an unknown word, it must echo a field.
    Term
    /// A label's word for a proper name or a place, which no everyday noun can be the value of.
    Proper
    /// A label's word for a category, which any everyday noun can be the value of.
    Kind

    // The joints of a sentence.

    /// Punctuation that ends a clause.
    Break
    /// "and".
    And
    /// "but", "wait": a value must follow. 1 if it can also mean "except".
    But
    /// "also": beside a yes to the summary, it asks for more.
    Also
    /// "or". 1 if it means nothing at the start of a reply.
    Or
    /// "with".
    With
    /// "add": harmless only beside a yes/no field's name, or as an echo of the question.
    Add
    /// "for", as in "for two".
    For
    /// "of".
    Of
    /// The definite article (0), or a possessive (1).
    The
    /// "that", which makes a pronoun of "one".
    Points
    /// "from". 1 if it means nothing else.
    From
    /// "to". 0 if only between two values, 1 if also before one, 2 if it always marks an end.
    To
    /// "change", "make it".
    Change
    /// "instead of": what follows is withdrawn.
    Instead
    /// Bounds and comparisons, harmless only as an echo of a field's label: "before", "maximum".
    Qualifier

    // Which of two like fields is meant.

    /// "start", "pick up", "origin".
    Start
    /// "end", "return", "destination".
    End
    /// "leave": the start of a journey, but the end of a stay.
    Depart
    /// "arrive": the reverse.
    Arrive

    // Agreeing, refusing and asking.

    /// "yes".
    Yes
    /// "correct", "go ahead": a yes, unless it is negated or describes something.
    Good
    /// "sure": negated, it is a doubt and not a no.
    Sure
    /// "I'm fine": it accepts a summary, but may decline an offer.
    Content
    /// A yes (1) or a no (0) only when it stands alone: "y".
    Curt
    /// "no".
    No
    /// "wrong".
    Bad
    /// "not". 0 for the first half of a negation in two words.
    Not
    /// "without".
    Without
    /// "maybe", "if", "what": never settled.
    Doubt
    /// A question mark, or a particle that stands for one.
    Query
    /// A verb that makes a question when it opens a clause: "is".
    Inverts
    /// "could you": a question in form only.
    Request
    /// "how about": it puts forward a number or a moment, but may only ask about a choice.
    Propose
    /// "mind": in a question, it turns yes and no around.
    Mind
    /// Quitting. 0 for "cancel"; 1 if it may only decline an offer; 2 if it needs an `Errand` word.
    Stop
    /// What one quits: "talking". 1 if it is harmless anywhere: "the order".
    Errand

    // Numbers and positions.

    /// A number below a hundred.
    Number
    /// A multiple of ten that up to 19 may follow: "soixante".
    Score
    /// "hundred", "dozen".
    Scale
    /// A scale that needs a number before it: "k".
    Times
    /// "and" inside a number. 1 if it also joins tens and units.
    Joiner
    /// The decimal point, in words.
    Point
    /// "minus".
    Minus
    /// "half", before a scale or after a number.
    Half
    /// "a" (0), or a word that is both the number one and an article or a pronoun (1).
    Article
    /// "none": zero, as a whole answer.
    Nothing
    /// "just me": one person.
    Alone
    /// "third".
    Ordinal
    /// What makes an ordinal of the digits before it: "rd".
    Nth
    /// What makes a position of the number after it, counting from the start (1) or the end (-1).
    Rank
    /// A position counted from the end: "last" is 1.
    Final
    /// "option", "number": beside it, a number is a position.
    Item
    /// "all" (0), or "both" (2).
    All
    /// A character that is spelt out, by its code: "dot".
    Symbol
    /// "double", before a digit that is spelt out.
    Repeat

    // What numbers count and what fields hold. From `Money` on, a unit is 1 and any other word is 0.

    /// A measure word, which says nothing of what is counted.
    Counter
    /// "how many", "number of".
    Quantity
    /// People (0), adults (1) or children (2).
    Person
    /// What each person needs one of (1: "ticket"), or what is booked for several (0: "table").
    Seat
    /// "I am": a bare number after it is an age.
    Aged
    /// A unit of time, in seconds. A night is one second short of a day.
    Duration
    /// "price", "euro".
    Money
    /// "weight", "kg".
    Weight
    /// "height", "km".
    Distance
    /// "age", "years old".
    Age
    /// "how long".
    Length
    /// "phone".
    Phone
    /// "e-mail".
    Email
    /// "date", "day".
    Date
    /// "time".
    Time

    // Dates and times.

    /// What may stand between the parts of a moment: "on", "the", a comma.
    Link
    /// "now".
    Now
    /// A day, counted from today.
    Day
    /// A weekday. Monday is 0.
    Weekday
    /// A month. January is 1.
    Month
    /// "last" (-1), "this" (0), "next" (1).
    Shift
    /// The nearest such weekday, ahead (1) or behind (-1).
    Coming
    /// What comes before a duration that is counted from now: "in" (1), "il y a" (-1).
    Within
    /// What comes after one: "later" (1), "ago" (-1).
    Later
    /// What makes a day of the month of the number after it: "le".
    OnThe
    /// What makes a day of the month of the number before it.
    DayMark
    /// The same for a month.
    MonthMark
    /// The same for a year.
    YearMark
    /// "at": the number after it is an hour.
    At
    /// "around".
    About
    /// "o'clock", with the first hour that is taken to be on the 24-hour clock.
    Oclock
    /// "noon", with its hour.
    Noon
    /// "half", "quarter", in minutes.
    Fraction
    /// "past" (1) or "to" (-1), between minutes and their hour.
    Past
    /// "moins", before minutes that are taken from the hour.
    Less
    /// A part of the day, by its first and last hours: 1219 is from 12:00 to 19:59.
    Period
    /// A period that stands only after an hour: "pm".
    Meridiem
    /// A meal, with its hours like a period.
    Meal
}
