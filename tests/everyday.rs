//! The lists of everyday words.

use askback::language::{
    Everyday::{self, Unknown, Word, WordOrName},
    Language, Locale,
};

fn language(code: &str) -> &'static Language {
    Locale::parse(code).expect("a known language").language()
}

#[track_caller]
fn all_are(kind: Everyday, code: &str, words: &str) {
    let others: Vec<_> =
        words.split(' ').filter(|word| language(code).everyday(word) != Some(kind)).collect();
    assert!(others.is_empty(), "not {kind:?}: {others:?}");
}

#[test]
fn english_words_are_told_from_names() {
    all_are(Word, "en", "hello pizza why the zoo thanks dunno tomorrow friday colour color vegetarian");
    all_are(Word, "en", "tables parties booked hoping stopped running happily easiest children went");
    all_are(WordOrName, "en", "will mark rose cook hope smith");
    all_are(Unknown, "en", "lucy hana novak okafor john james jones williams hughes ted");
}

#[test]
fn french_words_are_told_from_names() {
    all_are(Word, "fr", "bonjour question pourquoi terrasse ouais svp oeuf hier zut");
    all_are(Word, "fr", "tables voudrais reservez annulons choisissez journaux heureuses lentement");
    all_are(WordOrName, "fr", "petit pierre rose blanc");
    all_are(Unknown, "fr", "dupont durand moreau lucie thomas nicolas mohamed nguyen");
}

#[test]
fn chinese_words_are_told_from_names() {
    all_are(Word, "zh", "高兴 马上 方便 谢谢 明白 白天 周末 包间 任何 的 了 吗 不");
    all_are(WordOrName, "zh", "高峰 明 伟 王");
    all_are(Unknown, "zh", "王小明 李娜 张伟 刘洋 欧阳娜");
}

#[test]
fn the_longest_surname_is_found() {
    let surname = |text: &'static str| language("zh").surname_length(text).map(|length| &text[..length]);
    assert_eq!(surname("王小明"), Some("王"));
    assert_eq!(surname("欧阳娜"), Some("欧阳"));
    assert_eq!(surname("欧文"), Some("欧"));
    assert_eq!(surname("陳大文"), Some("陳"));
    assert_eq!(surname("你好"), None);
    assert_eq!(language("en").surname_length("smith"), None);
}

#[test]
fn what_is_no_word_is_unknown() {
    for code in ["en", "fr", "zh"] {
        for text in ["", "?", "4", "a\nb", "zzzzzz", "\u{10ffff}", "Hello", "two words"] {
            assert_eq!(language(code).everyday(text), Some(Unknown), "{text:?} in {code}");
        }
    }
}
