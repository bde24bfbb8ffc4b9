//! Player names: what one may contain, and when two count as the same.

use std::str::FromStr;
use std::sync::Arc;

use derive_more::Display;
use serde::{Deserialize, Deserializer, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::model::plain_text::{TextError, digest, is_joiner, plain_text, width};

/// An admin puts this before a player's id, so no name may start with it.
pub(crate) const ID_PREFIX: &str = "id:";
pub(crate) const MAX_WIDTH: usize = 16;
pub(crate) const MIN_WIDTH: usize = 2;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NameError {
    Text(TextError),
    Space,
    Short,
    Long,
    Reserved,
}

/// A valid name, cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Display)]
pub(crate) struct Name(Arc<str>);

impl FromStr for Name {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Name, NameError> {
        let text = plain_text(text).map_err(NameError::Text)?;
        if text.contains(char::is_whitespace) {
            Err(NameError::Space)
        } else if width(&text) < MIN_WIDTH {
            Err(NameError::Short)
        } else if width(&text) > MAX_WIDTH {
            Err(NameError::Long)
        } else if text.starts_with('-')
            || text.starts_with(ID_PREFIX)
            || NameSkeleton::of(&text).lower.starts_with("guest-")
        {
            Err(NameError::Reserved)
        } else {
            Ok(Name(text.into()))
        }
    }
}

impl Name {
    /// Returns the name that an SSH user name suggests, unless it is a generic one such as `root`.
    pub fn from_login(user: &str) -> Option<Name> {
        let generic = GENERIC
            .iter()
            .any(|generic| generic.eq_ignore_ascii_case(user));
        user.parse().ok().filter(|_| !generic)
    }

    /// Generates a friendly name. Later attempts add more digits, as the short names run out.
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

    /// Wraps a name that was checked when it was stored, so that later, stricter rules do not take
    /// it away.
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
        let text: String = text.nfkc().filter(|&c| !is_joiner(c)).collect();
        let fold = |text: String| {
            let skeleton: String = unicode_security::skeleton(&text).collect();
            unicode_security::skeleton(&skeleton.to_lowercase()).collect()
        };
        NameSkeleton {
            upper: fold(text.to_uppercase()),
            lower: fold(text.to_lowercase()),
        }
    }

    pub fn clashes_with(&self, other: &NameSkeleton) -> bool {
        self.upper == other.upper || self.lower == other.lower
    }

    pub fn hashes(&self) -> [String; 2] {
        [digest(&self.upper), digest(&self.lower)]
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Name, D::Error> {
        Ok(Name::stored(&String::deserialize(from)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clash(a: &str, b: &str) -> bool {
        NameSkeleton::of(a).clashes_with(&NameSkeleton::of(b))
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
            "علی\u{200c}رضا",
            "ကျော်",
            "လျှို့ဝှက်",
            "བསྒྲུབས",
            "ශ්\u{200d}රියානි",
            "র\u{200d}্যাব",
            "അവന്\u{200d}",
            "ស្រីមុំ",
            "葛\u{e0100}城",
            "ᠨᠠᠷ\u{180e}ᠠ",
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
            ("a\x1b[2Jb", NameError::Text(TextError::Control)),
            ("ab\u{9b}", NameError::Text(TextError::Control)),
            ("ab\u{202e}c", NameError::Text(TextError::Direction)),
            (
                "a\u{200b}b",
                NameError::Text(TextError::Invisible('\u{200b}')),
            ),
            (
                "\u{3164}\u{3164}",
                NameError::Text(TextError::Invisible('\u{3164}')),
            ),
            (
                "za\u{301}\u{302}\u{303}\u{304}",
                NameError::Text(TextError::Marks),
            ),
            (
                "a\u{200c}b",
                NameError::Text(TextError::Invisible('\u{200c}')),
            ),
            (
                "علی\u{200c}",
                NameError::Text(TextError::Invisible('\u{200c}')),
            ),
            (
                "ع\u{200c}\u{200c}لی",
                NameError::Text(TextError::Invisible('\u{200c}')),
            ),
            (
                "ab\u{fe0f}",
                NameError::Text(TextError::Invisible('\u{fe0f}')),
            ),
            ("ကိိိိက", NameError::Text(TextError::Marks)),
            ("กิีึื้ก", NameError::Text(TextError::Marks)),
            ("\u{301}ab", NameError::Text(TextError::Marks)),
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
            ("علی\u{200c}رضا", "علیرضا"),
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
