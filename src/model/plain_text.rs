//! Text from a user that others will see. It must show as itself, stay on its line, and hold no
//! word that the operator forbids.

use sha2::{Digest, Sha256};
use unicode_general_category::{GeneralCategory as Category, get_general_category};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, is_combining_mark};
use unicode_script::{Script, UnicodeScript};
use unicode_width::UnicodeWidthChar;

/// A letter may have this many marks above or below it, and as many beside it. That is enough for
/// Vietnamese and Thai, and too few to spill into another row.
pub(crate) const MAX_MARKS: usize = 3;
/// Burmese, Tibetan and Khmer write whole syllables as one letter with marks.
const MAX_SYLLABLE_MARKS: usize = 5;
const ZERO_WIDTH_NON_JOINER: char = '\u{200c}';
const ZERO_WIDTH_JOINER: char = '\u{200d}';
/// The combining class of the marks that join consonants in the scripts of South Asia.
const VIRAMA: u8 = 9;

/// Why some text may not be shown to others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextError {
    Control,
    Direction,
    Invisible(char),
    Unreliable(char),
    Marks,
    /// The text takes more than this many cells.
    Long(usize),
}

/// Returns how many terminal cells the text takes.
pub(crate) fn width(text: &str) -> usize {
    text.chars().filter_map(UnicodeWidthChar::width).sum()
}

/// Checks that text shows as itself on anyone's terminal, and returns it in composed form.
pub(crate) fn plain_text(text: &str) -> Result<String, TextError> {
    let text = without_emoji_style(text);
    let composed: Vec<char> = text.nfc().collect();
    for (index, &c) in composed.iter().enumerate() {
        let before = composed[..index].last().copied();
        let after = composed.get(index + 1).copied();
        if !before.is_some_and(|before| is_spelling(before, c, after)) {
            check_char(c)?;
        }
    }
    check_marks(&text)?;
    Ok(composed.into_iter().collect())
}

/// Checks text as [`plain_text`] does, and puts it on one line with single spaces between its
/// words.
pub(crate) fn plain_line(text: &str, max_width: usize) -> Result<String, TextError> {
    let words: Vec<_> = text.split_whitespace().collect();
    let line = plain_text(&words.join(" "))?;
    if width(&line) > max_width {
        return Err(TextError::Long(max_width));
    }
    Ok(line)
}

/// Makes unchecked text safe, by showing any character that would be refused as `?`.
pub(crate) fn safe_to_show(text: &str) -> String {
    // The letter in front lets a combining mark pass.
    let alone = |c: char| plain_text(&format!("a{c}")).map_or('?', |_| c);
    plain_text(text).unwrap_or_else(|_| text.chars().map(alone).collect())
}

/// Drops the selector that keyboards add to symbols such as ❤. Terminals disagree on the width of
/// the pair, so only the symbol is kept.
fn without_emoji_style(text: &str) -> String {
    let is_symbol = |c: char| !c.is_ascii() && !c.is_alphabetic();
    let mut kept = String::new();
    for c in text.chars() {
        let is_style = matches!(c, '\u{fe0e}' | '\u{fe0f}') && kept.ends_with(is_symbol);
        if !is_style {
            kept.push(c);
        }
    }
    kept
}

/// Whether the character has no shape, and only changes how its neighbours are drawn.
pub(crate) fn is_joiner(c: char) -> bool {
    matches!(
        c,
        ZERO_WIDTH_NON_JOINER
            | ZERO_WIDTH_JOINER
            | '\u{180b}'..='\u{180f}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{e0100}'..='\u{e01ef}'
    )
}

/// Whether `c` is a joiner in a place where a language's spelling has one.
fn is_spelling(before: char, c: char, after: Option<char>) -> bool {
    let is_virama = |c: char| canonical_combining_class(c) == VIRAMA;
    let is_letter_of = |c: char, script| c.is_alphabetic() && c.script() == script;
    let is_arabic = |c: char| is_letter_of(c, Script::Arabic);
    match c {
        _ if !is_joiner(c) || is_joiner(before) => false,
        ZERO_WIDTH_NON_JOINER | ZERO_WIDTH_JOINER => {
            let is_in_arabic_word = is_arabic(before) && after.is_some_and(is_arabic);
            is_in_arabic_word || is_virama(before) || after.is_some_and(is_virama)
        }
        '\u{180b}'..='\u{180f}' => is_letter_of(before, Script::Mongolian),
        // Japanese family names choose among the forms of a kanji.
        _ => is_letter_of(before, Script::Han),
    }
}

fn check_marks(text: &str) -> Result<(), TextError> {
    let decomposed: Vec<char> = text.nfd().filter(|&c| !is_joiner(c)).collect();
    for cluster in decomposed.chunk_by(|_, &next| is_combining_mark(next)) {
        let [letter, marks @ ..] = cluster else {
            continue;
        };
        let is_spacing = |&&mark: &&char| get_general_category(mark) == Category::SpacingMark;
        let beside = marks.iter().filter(is_spacing).count();
        let max_stacked = if is_syllable(*letter, marks) {
            MAX_SYLLABLE_MARKS
        } else {
            MAX_MARKS
        };
        if is_combining_mark(*letter) || beside > MAX_MARKS || marks.len() - beside > max_stacked {
            return Err(TextError::Marks);
        }
    }
    Ok(())
}

/// Whether a letter and its marks are one syllable: the marks are all of its script, and all
/// different.
fn is_syllable(letter: char, marks: &[char]) -> bool {
    let script = letter.script();
    let belongs =
        |(index, mark): (usize, &char)| mark.script() == script && !marks[..index].contains(mark);
    matches!(script, Script::Myanmar | Script::Tibetan | Script::Khmer)
        && marks.iter().enumerate().all(belongs)
}

fn check_char(c: char) -> Result<(), TextError> {
    Err(match (c, get_general_category(c)) {
        (_, Category::Control | Category::LineSeparator | Category::ParagraphSeparator) => {
            TextError::Control
        }
        (
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}',
            _,
        ) => TextError::Direction,
        // These are joiners, fillers, variation selectors and blanks that Unicode files as letters
        // or marks.
        (_, Category::Format)
        | (
            '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}',
            _,
        )
        | (
            '\u{2800}'
            | '\u{3164}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{ffa0}'
            | '\u{e0100}'..='\u{e01ef}',
            _,
        ) => TextError::Invisible(c),
        // Flags and skin tones join their neighbours on some terminals only.
        (_, Category::Unassigned | Category::PrivateUse | Category::Surrogate)
        | ('\u{fffc}' | '\u{fffd}' | '\u{1f1e6}'..='\u{1f1ff}' | '\u{1f3fb}'..='\u{1f3ff}', _) => {
            TextError::Unreliable(c)
        }
        _ if !is_combining_mark(c) && !matches!(c.width(), Some(1 | 2)) => TextError::Unreliable(c),
        _ => return Ok(()),
    })
}

/// A character, and what it looks like.
struct Letter {
    c: char,
    /// The character's skeletons as a small letter and as a capital.
    looks: [String; 2],
}

impl Letter {
    fn new(c: char) -> Letter {
        let look = |text: String| unicode_security::skeleton(&text).collect();
        Letter {
            c,
            looks: [c.to_lowercase().collect(), c.to_uppercase().collect()].map(look),
        }
    }
}

/// The words that the operator forbids. They are matched a letter at a time, because whole
/// skeletons would find `porn` in `pomelo`, where `m` looks like `rn`.
#[derive(Default)]
pub(crate) struct ForbiddenWords(Vec<Vec<Letter>>);

fn letters(text: &str) -> Vec<Letter> {
    // In capitals, ß is two letters.
    let text = text.replace(['ß', 'ẞ'], "ss");
    let visible = text.nfkd().filter(|&c| !is_joiner(c));
    visible.map(Letter::new).collect()
}

impl ForbiddenWords {
    pub fn new(words: &[String]) -> ForbiddenWords {
        let words = words.iter().map(|word| letters(word.trim()));
        ForbiddenWords(words.filter(|word| !word.is_empty()).collect())
    }

    /// Whether any word of the text holds a forbidden one, in any case, with look-alike letters or
    /// with punctuation in it. An accent makes a different word, as in `año`.
    pub fn forbids(&self, text: &str) -> bool {
        !self.0.is_empty() && text.split_whitespace().any(|word| self.forbids_word(word))
    }

    fn forbids_word(&self, text: &str) -> bool {
        let without_punctuation = text.replace(|c: char| c.is_ascii_punctuation(), "");
        let is_small = |c: char| c.is_lowercase() && c != 'l';
        let has_small_letters = text.contains(is_small);
        let holds = |text: &[Letter], word: &[Letter]| {
            text.windows(word.len()).any(|part| {
                let mut pairs = part.iter().zip(word);
                pairs.all(|(seen, forbidden)| reads_as(seen, forbidden, has_small_letters))
            })
        };
        [letters(text), letters(&without_punctuation)]
            .iter()
            .any(|text| self.0.iter().any(|word| holds(text, word)))
    }
}

fn reads_as(seen: &Letter, forbidden: &Letter, among_small_letters: bool) -> bool {
    match (seen.c, forbidden.c.to_ascii_lowercase()) {
        // These two pass for each other only where their own case is out of place.
        ('I', 'l') => among_small_letters,
        ('l', 'i') => !among_small_letters,
        (seen, forbidden) if seen.is_ascii_alphabetic() && forbidden.is_ascii_alphabetic() => {
            seen.eq_ignore_ascii_case(&forbidden)
        }
        _ => seen.looks.iter().any(|look| forbidden.looks.contains(look)),
    }
}

/// Returns the SHA-256 of text, in hexadecimal.
pub(crate) fn digest(text: &str) -> String {
    Sha256::digest(text)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

#[derive(Debug, thiserror::Error)]
#[error("it is not Unicode text; save it as UTF-8")]
pub(crate) struct NotUnicode;

/// Reads UTF-8, or the encoding that a byte order mark names, as Windows programs write one.
/// Lines may end in any system's way.
pub(crate) fn decode(file: &[u8]) -> Result<String, NotUnicode> {
    match encoding_rs::UTF_8.decode(file) {
        (_, _, true) => Err(NotUnicode),
        (text, _, false) => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocklist() -> ForbiddenWords {
        let words = [
            "porn",
            "ANAL",
            "nazi",
            "bum",
            "дурак",
            "a$$",
            "笨蛋",
            "scheiße",
        ];
        ForbiddenWords::new(&words.map(String::from))
    }

    #[test]
    fn disguises_are_seen_through() {
        for text in [
            "xPORNx",
            "p0rn",
            "p.o-r_n",
            "р\u{43e}rn",
            "ｐｏｒｎ",
            "anaI",
            "ana1",
            "NAZl",
            "ДУРАК",
            "дypak",
            "A$$",
            "Scheisse",
            "大笨蛋",
            "no porn here",
        ] {
            let text = text.replace('k', "к");
            assert!(blocklist().forbids(&text), "{text}");
        }
    }

    #[test]
    fn ordinary_words_are_not_taken_for_others() {
        for text in [
            "pomelo", "Anais", "ANAIS", "Nazli", "burnie", "ada", "a nal",
        ] {
            assert!(!blocklist().forbids(text), "{text}");
        }
    }
}
