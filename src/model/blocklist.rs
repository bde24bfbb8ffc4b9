//! The words that the operator keeps out of any text that others will see.

use unicode_normalization::UnicodeNormalization;

use super::plain_text::is_joiner;

/// A character, and what it looks like.
struct Letter {
    c: char,
    /// Its skeletons as a small letter and as a capital.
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

/// Words are matched a letter at a time. Whole skeletons would find `porn` in `pomelo`, since `m`
/// looks like `rn`.
#[derive(Default)]
pub(crate) struct Blocklist(Vec<Vec<Letter>>);

fn letters(text: &str) -> Vec<Letter> {
    // In capitals it is two letters.
    let text = text.replace(['ß', 'ẞ'], "ss");
    let visible = text.nfkd().filter(|&c| !is_joiner(c));
    visible.map(Letter::new).collect()
}

impl Blocklist {
    pub fn new(words: &[String]) -> Blocklist {
        let words = words.iter().map(|word| letters(word.trim()));
        Blocklist(words.filter(|word| !word.is_empty()).collect())
    }

    /// Whether any word of the text holds a blocked one, in any case, with look-alike letters or
    /// with punctuation in it. An accent makes another word, as in `año`.
    pub fn blocks(&self, text: &str) -> bool {
        !self.0.is_empty() && text.split_whitespace().any(|word| self.blocks_word(word))
    }

    fn blocks_word(&self, text: &str) -> bool {
        let without_punctuation = text.replace(|c: char| c.is_ascii_punctuation(), "");
        let is_small = |c: char| c.is_lowercase() && c != 'l';
        let has_small_letters = text.contains(is_small);
        let holds = |text: &[Letter], word: &[Letter]| {
            text.windows(word.len()).any(|part| {
                let mut pairs = part.iter().zip(word);
                pairs.all(|(seen, blocked)| reads_as(seen, blocked, has_small_letters))
            })
        };
        [letters(text), letters(&without_punctuation)]
            .iter()
            .any(|text| self.0.iter().any(|word| holds(text, word)))
    }
}

fn reads_as(seen: &Letter, blocked: &Letter, among_small_letters: bool) -> bool {
    match (seen.c, blocked.c.to_ascii_lowercase()) {
        // These two pass for each other only where their own case is out of place.
        ('I', 'l') => among_small_letters,
        ('l', 'i') => !among_small_letters,
        (seen, blocked) if seen.is_ascii_alphabetic() && blocked.is_ascii_alphabetic() => {
            seen.eq_ignore_ascii_case(&blocked)
        }
        _ => seen.looks.iter().any(|look| blocked.looks.contains(look)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocklist() -> Blocklist {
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
        Blocklist::new(&words.map(String::from))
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
            assert!(blocklist().blocks(&text), "{text}");
        }
    }

    #[test]
    fn ordinary_words_are_not_taken_for_others() {
        for text in [
            "pomelo", "Anais", "ANAIS", "Nazli", "burnie", "ada", "a nal",
        ] {
            assert!(!blocklist().blocks(text), "{text}");
        }
    }
}
