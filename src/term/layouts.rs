//! Which key of a US keyboard a character of another layout is on.

use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

/// The letter keys, row by row.
const LATIN: &str = "qwertyuiopasdfghjklzxcvbnm";
/// What each layout has on those keys. A space stands for a key that has no letter.
const LAYOUTS: [&str; 3] = [
    "йцукенгшщзфывапролдячсмить", // Russian
    "           і              ", // Ukrainian and Kazakh, where they differ from it
    " ςερτυθιοπασδφγηξκλζχψωβνμ", // Greek
];
/// What an input method in full-width mode types for the ASCII characters from `!` to `~`.
const FULL_WIDTH: RangeInclusive<char> = '！'..='～';

/// What a US keyboard has on the same key. A letter of either case gives the small one.
pub(super) fn us_character(c: char) -> Option<char> {
    // The capital sigma is on two keys, which move in opposite directions.
    if c.is_ascii() || c == 'Σ' {
        return None;
    }
    let small = c.to_lowercase().next()?;
    if FULL_WIDTH.contains(&small) {
        return small.nfkc().next();
    }
    let position = |layout: &str| layout.chars().position(|other| other == small);
    LATIN.chars().nth(LAYOUTS.into_iter().find_map(position)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_keys_that_move_and_quit_are_found_in_every_layout() {
        for keys in ["цфывй", "ЦФЫВЙ", "цфівй", "ςασδｑ", "ｗａｓｄＱ"] {
            let latin: String = keys.chars().filter_map(us_character).collect();
            assert_eq!(latin, "wasdq", "{keys}");
        }
        assert!(LAYOUTS.iter().all(|layout| layout.chars().count() == 26));
        assert_eq!([' ', 'a', 'é', '明'].map(us_character), [None; 4]);
        assert_eq!(['４', '？'].map(us_character), [Some('4'), Some('?')]);
    }
}
