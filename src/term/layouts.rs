//! Which key of a US keyboard a character of another layout is on.

/// The letter keys, row by row.
const LATIN: &str = "qwertyuiopasdfghjklzxcvbnm";
/// What each layout has on those keys. A space stands for a key that has no letter.
const LAYOUTS: [&str; 4] = [
    "йцукенгшщзфывапролдячсмить",                           // Russian
    "           і              ", // Ukrainian and Kazakh, where they differ from it
    " ςερτυθιοπασδφγηξκλζχψωβνμ", // Greek
    "ｑｗｅｒｔｙｕｉｏｐａｓｄｆｇｈｊｋｌｚｘｃｖｂｎｍ", // an input method in full-width mode
];

/// The small Latin letter on the same key as this letter, in either case.
pub(super) fn latin_letter(c: char) -> Option<char> {
    // The capital sigma is on two keys, which move in opposite directions.
    if c.is_ascii() || c == 'Σ' {
        return None;
    }
    let small = c.to_lowercase().next()?;
    let position = |layout: &str| layout.chars().position(|other| other == small);
    LATIN.chars().nth(LAYOUTS.into_iter().find_map(position)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_keys_that_move_and_quit_are_found_in_every_layout() {
        for keys in ["цфывй", "ЦФЫВЙ", "цфівй", "ςασδｑ", "ｗａｓｄＱ"] {
            let latin: String = keys.chars().filter_map(latin_letter).collect();
            assert_eq!(latin, "wasdq", "{keys}");
        }
        assert!(LAYOUTS.iter().all(|layout| layout.chars().count() == 26));
        assert_eq!([' ', 'a', 'é', '明'].map(latin_letter), [None; 4]);
    }
}
