//! Player names: what one may contain, and when two count as the same.

use std::{fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};
use unicode_general_category::{GeneralCategory as Category, get_general_category};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_width::UnicodeWidthChar;

pub(crate) const MAX_WIDTH: usize = 16;
const MIN_WIDTH: usize = 2;
/// Enough for Vietnamese, Thai and Tibetan, and too few to spill into another row.
const MAX_MARKS: usize = 3;

/// Login names that say nothing about who is behind them.
const GENERIC: &[&str] = &[
    "admin",
    "administrator",
    "anonymous",
    "azureuser",
    "centos",
    "codespace",
    "core",
    "debian",
    "default",
    "docker",
    "ec2-user",
    "fedora",
    "git",
    "guest",
    "kali",
    "localhost",
    "me",
    "mobile",
    "nobody",
    "opc",
    "owner",
    "pi",
    "play",
    "player",
    "root",
    "runner",
    "ssh",
    "test",
    "ubuntu",
    "user",
    "vagrant",
    "vscode",
    "2048",
];
const ADJECTIVES: [&str; 32] = [
    "amber", "bold", "brave", "brisk", "calm", "clever", "cosy", "deft", "eager", "fair", "fond",
    "glad", "happy", "jolly", "keen", "kind", "lucky", "merry", "neat", "nimble", "plucky",
    "proud", "quick", "quiet", "rosy", "sly", "snug", "sunny", "swift", "tidy", "wise", "witty",
];
const ANIMALS: [&str; 32] = [
    "bear", "bison", "crane", "deer", "dove", "finch", "fox", "frog", "gecko", "hare", "heron",
    "ibis", "koala", "lark", "lemur", "lynx", "mole", "moose", "newt", "orca", "otter", "owl",
    "panda", "quail", "raven", "robin", "seal", "swan", "tapir", "tiger", "wren", "yak",
];

/// Why some text may not be shown to others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TextError {
    #[error("Control characters are not allowed. Use letters, digits or symbols.")]
    Control,
    #[error("Direction overrides are not allowed. Leave them out.")]
    Direction,
    #[error("Invisible characters are not allowed (U+{:04X}). Leave them out.", u32::from(*.0))]
    Invisible(char),
    #[error("U+{:04X} does not look the same on all terminals. Leave it out.", u32::from(*.0))]
    Unreliable(char),
    #[error("Too many combining marks. Put at most {MAX_MARKS} on a letter.")]
    Marks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NameError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error("A name has no spaces. Try - or _ instead.")]
    Space,
    #[error("That is too short. A name is {MIN_WIDTH} to {MAX_WIDTH} cells wide.")]
    Short,
    #[error("That is too long. A name is {MIN_WIDTH} to {MAX_WIDTH} cells wide.")]
    Long,
    #[error("A name cannot start with \"guest-\" or \"-\". Start it another way.")]
    Reserved,
}

/// How many terminal cells the text takes.
pub(crate) fn width(text: &str) -> usize {
    text.chars().filter_map(UnicodeWidthChar::width).sum()
}

/// Checks that text shows as itself on anyone's terminal, and gives it in composed form.
pub(crate) fn plain_text(text: &str) -> Result<String, TextError> {
    let composed: String = text.nfc().collect();
    composed.chars().try_for_each(check_char)?;
    let mut marks = MAX_MARKS; // The first character has no letter to sit on.
    for c in text.nfd() {
        marks = if is_combining_mark(c) { marks + 1 } else { 0 };
        if marks > MAX_MARKS {
            return Err(TextError::Marks);
        }
    }
    Ok(composed)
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
        // Joiners, fillers, variation selectors and blanks that Unicode files as letters or marks.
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

/// A valid name, cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Name(Arc<str>);

impl FromStr for Name {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Name, NameError> {
        let text = plain_text(text)?;
        if text.contains(char::is_whitespace) {
            Err(NameError::Space)
        } else if width(&text) < MIN_WIDTH {
            Err(NameError::Short)
        } else if width(&text) > MAX_WIDTH {
            Err(NameError::Long)
        } else if text.starts_with('-') || NameSkeleton::of(&text).lower.starts_with("guest-") {
            Err(NameError::Reserved)
        } else {
            Ok(Name(text.into()))
        }
    }
}

impl Name {
    /// The name that an SSH user name suggests, if it is a personal one.
    pub fn from_login(user: &str) -> Option<Name> {
        let generic = GENERIC
            .iter()
            .any(|generic| generic.eq_ignore_ascii_case(user));
        user.parse().ok().filter(|_| !generic)
    }

    /// A friendly name. Later attempts add more digits, as the short names run out.
    pub fn generated(random: u64, attempt: u32) -> Name {
        let adjective = ADJECTIVES[random as usize % 32];
        let animal = ANIMALS[(random >> 5) as usize % 32];
        let number = random >> 10;
        Name(match attempt {
            0 => format!("{adjective}-{animal}").into(),
            1..=3 => format!("{adjective}-{animal}{}", number % 10u64.pow(attempt + 1)).into(),
            _ => format!("{animal}{}", number % 10u64.pow(10)).into(),
        })
    }

    /// A name that was checked when it was stored. Later, stricter rules do not take it away.
    pub fn stored(text: &str) -> Name {
        Name(text.replace(char::is_control, "?").into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn skeleton(&self) -> NameSkeleton {
        NameSkeleton::of(&self.0)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What text looks like, in capitals and in small letters. Names that share either form clash.
///
/// One form would not do: Cyrillic В passes for B only as a capital, and Greek ν for v only as
/// a small letter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NameSkeleton {
    pub upper: String,
    pub lower: String,
}

impl NameSkeleton {
    pub fn of(text: &str) -> NameSkeleton {
        let text: String = text.nfkc().collect();
        let fold = |text: String| {
            let skeleton: String = unicode_security::skeleton(&text).collect();
            unicode_security::skeleton(&skeleton.to_lowercase()).collect()
        };
        NameSkeleton {
            upper: fold(text.to_uppercase()),
            lower: fold(text.to_lowercase()),
        }
    }

    pub fn contains(&self, word: &NameSkeleton) -> bool {
        self.upper.contains(&word.upper) || self.lower.contains(&word.lower)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clash(a: &str, b: &str) -> bool {
        let (a, b) = (NameSkeleton::of(a), NameSkeleton::of(b));
        a.upper == b.upper || a.lower == b.lower
    }

    #[test]
    fn any_script_is_welcome() {
        for name in [
            "小明",
            "José",
            "Nguyễn",
            "Вова",
            "محمد",
            "प्रिया",
            "민수",
            "o'neil",
            "🦀",
        ] {
            assert_eq!(name.parse::<Name>().unwrap().as_str(), name);
        }
        assert_eq!("Jose\u{301}".parse::<Name>().unwrap().as_str(), "José");
    }

    #[test]
    fn each_refusal_names_its_reason() {
        for (name, reason) in [
            ("a\x1b[2Jb", TextError::Control.into()),
            ("ab\u{9b}", TextError::Control.into()),
            ("ab\u{202e}c", TextError::Direction.into()),
            ("a\u{200b}b", TextError::Invisible('\u{200b}').into()),
            ("\u{3164}\u{3164}", TextError::Invisible('\u{3164}').into()),
            ("za\u{301}\u{302}\u{303}\u{304}", TextError::Marks.into()),
            ("\u{301}ab", TextError::Marks.into()),
            ("a\u{a0}b", NameError::Space),
            ("a", NameError::Short),
            ("小明小明小明小明小", NameError::Long),
            ("GUEST-me", NameError::Reserved),
        ] {
            assert_eq!(name.parse::<Name>(), Err(reason), "{name:?}");
        }
    }

    #[test]
    fn look_alikes_clash() {
        for (a, b) in [
            ("Ada", "aDA"),
            ("José", "JOSE\u{301}"),
            ("ada", "\u{430}d\u{430}"),
            ("ada", "ａｄａ"),
            ("Вова", "вова"),
            ("Bob", "В0b"),
            ("vera", "νera"),
            ("Ian", "lan"),
            ("mia", "rnia"),
            ("straße", "STRASSE"),
        ] {
            assert!(clash(a, b), "{a} and {b}");
        }
        assert!(!clash("Jose", "José") && !clash("ada", "ida"));
    }

    #[test]
    fn made_up_names_are_valid() {
        for random in (0..4096u64).map(|n| n.wrapping_mul(0x9e37_79b9_7f4a_7c15)) {
            let name = Name::generated(random, (random >> 61) as u32);
            assert_eq!(name.as_str().parse(), Ok(name.clone()));
        }
    }
}
