//! `admin add`, which takes keys from its words or from standard input.

use serde_json::json;

use crate::client::{ClientIo, Output};
use crate::commands::command::{Answer, CommandError};
use crate::commands::upload;
use crate::model::accounts::Credential;
use crate::model::accounts::public_key::read_key_file;
use crate::model::plain_text::decode;
use crate::service::Services;
use crate::service::moderation::Admin;
use crate::service::moderation::keys::{self, Added};
use crate::text::format::count;

const EXAMPLE: &str = "admin add NAME < KEY.pub";
const STANDARD_INPUT: &str = "-";

/// Give a player public keys and admit them; makes the player if there is none
#[derive(clap::Args)]
pub(crate) struct AddCommand {
    name: String,
    /// Lines of .pub files, or on the host the files; without any, a .pub or .keys file is read from standard input
    #[arg(value_name = "KEY")]
    words: Vec<String>,
}

impl AddCommand {
    pub fn reads_input(&self) -> bool {
        self.words.is_empty() || self.words.iter().any(|word| word == STANDARD_INPUT)
    }

    pub(super) async fn read_keys(
        &self,
        services: &Services,
        io: &mut ClientIo<impl Output>,
    ) -> Result<Vec<Credential>, CommandError> {
        if is_key_file(&self.name) {
            return Err(bad_keys("the player's name must come first"));
        }
        let mut keys = keys_in(&lines_of(&self.words))?;
        if self.reads_input() {
            let too_large = "That is too large to be a file of public keys.";
            let file = upload::read(EXAMPLE, too_large, services, io).await?;
            keys.extend(keys_in(&decode(&file).map_err(bad_keys)?)?);
        }
        if keys.is_empty() {
            return Err(bad_keys("there is no key"));
        }
        keys.sort();
        keys.dedup();
        Ok(keys)
    }

    pub(super) async fn run(
        &self,
        admin: &Admin,
        keys: &[Credential],
    ) -> Result<Answer, CommandError> {
        let added = keys::add(admin, &self.name, keys).await?;
        let all = added.earlier.iter().chain(&added.gained);
        let all: Vec<_> = all.map(Credential::label).collect();
        let json = json!({ "name": added.name, "keys": all });
        Ok(Answer::done_with(describe(&added), json))
    }
}

/// Whether a word is named as files of public keys are.
pub(crate) fn is_key_file(word: &str) -> bool {
    !word.contains(' ') && (word.ends_with(".pub") || word.ends_with(".keys"))
}

/// Puts each key of a command line on a line of its own. A key starts with its kind, which is the
/// word before its Base64, or with a `from=` before that.
fn lines_of(words: &[String]) -> String {
    let words = words.iter().filter(|word| *word != STANDARD_INPUT);
    // Quotes that were meant for a remote shell reach us as they are.
    let words: Vec<_> = words.map(|word| word.trim_matches(['"', '\''])).collect();
    let mut text = String::new();
    for (index, word) in words.iter().enumerate() {
        let is_at = |ahead| {
            words
                .get(index + ahead)
                .is_some_and(|it: &&str| it.starts_with("AAAA"))
        };
        let has_source = |word: &str| word.to_ascii_lowercase().contains("from=");
        let follows_source = index > 0 && has_source(words[index - 1]);
        let starts_line = is_at(1) && !follows_source || is_at(2) && has_source(word);
        text.push(if starts_line && index > 0 { '\n' } else { ' ' });
        text += word;
    }
    text
}

fn keys_in(text: &str) -> Result<Vec<Credential>, CommandError> {
    let keys = read_key_file(text).map_err(bad_keys)?;
    if keys.iter().any(|(key, _)| key.sources.is_some()) {
        return Err(CommandError::refused(
            "Nothing changed: only `members_file` can hold a key to its from=. Put the line there, \
             or leave that option out.",
        ));
    }
    Ok(keys.into_iter().map(|(key, _)| key.credential).collect())
}

fn bad_keys(problem: impl std::fmt::Display) -> CommandError {
    CommandError::refused(format!(
        "Nothing changed: {problem}.\nNAME is one word, and a file is sent as in `{EXAMPLE}`."
    ))
}

fn describe(added: &Added) -> String {
    let Added {
        name,
        earlier,
        gained,
        ..
    } = added;
    let keys = count(gained.len() as u64, "key");
    let lines = |keys: &[Credential]| {
        String::from_iter(keys.iter().map(|key| format!("\n  {}", key.label())))
    };
    let mut text = if earlier.is_empty() {
        format!(
            "Added the new player {name}, who is admitted with {keys}:{}",
            lines(gained)
        )
    } else if gained.is_empty() {
        format!("Admitted {name}, who had those keys already.")
    } else {
        format!(
            "{name} is a player already, and is now also admitted with {keys}:{}\n\
             They keep what they had. If one of these is lost, shut it out with `admin ban` and its \
             fingerprint:{}",
            lines(gained),
            lines(earlier)
        )
    };
    if !added.readmitted.is_empty() {
        text += "\nThese had been revoked, and are let in again:";
        text += &lines(&added.readmitted);
    }
    if added.is_banned {
        text += "\nA ban still keeps them out. `admin bans` lists it.";
    }
    text
}
