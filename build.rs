//! Builds the files of `locales/` into the program, so that a new language needs no Rust.
//!
//! It also makes an enum of the messages in `en.ftl`. A misspelt message then does not compile, and
//! one that nothing uses is dead code.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=locales");
    let output = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let output = Path::new(&output);
    let english = fs::read_to_string("locales/en.ftl")?;
    fs::write(output.join("message.rs"), message_enum(&english))?;
    fs::write(output.join("locales.rs"), file_list()?)
}

/// `enum Message`, and `IDS` in the same order.
fn message_enum(fluent: &str) -> String {
    let ids: Vec<_> = fluent.lines().filter_map(id_on_line).collect();
    let variants: Vec<_> = ids.iter().map(|id| camel_case(id)).collect();
    let variants = variants.join(", ");
    format!(
        "/// A message of `locales/en.ftl`: `GameOver` is its `game-over`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Message {{ {variants} }}
        pub(super) const IDS: &[&str] = &{ids:?};"
    )
}

/// In Fluent, only the first line of a message starts with a letter.
fn id_on_line(line: &str) -> Option<&str> {
    let (id, _) = line.split_once('=')?;
    id.starts_with(char::is_alphabetic).then(|| id.trim())
}

fn camel_case(id: &str) -> String {
    let capitalise = |word: &str| word[..1].to_uppercase() + &word[1..];
    id.split('-').map(capitalise).collect()
}

/// A slice with the name and the text of each file. English is first.
fn file_list() -> io::Result<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir("locales")? {
        let path = entry?.path();
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(name) = file_name.strip_suffix(".ftl") {
            files.push((name.to_owned(), fs::read_to_string(&path)?));
        }
    }
    files.sort_by_key(|(name, _)| (name != "en", name.clone()));
    Ok(format!("&{files:?}"))
}
