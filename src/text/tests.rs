//! Checks every file of `locales/` against `en.ftl`.

use std::collections::{BTreeMap, BTreeSet};

use fluent::FluentArgs;
use fluent_syntax::ast::Entry;
use fluent_syntax::parser::parse;

use super::Message;
use super::language::FILES;
use super::*;
use crate::model::plain_text::width;

/// The names of the variables in each message of a file.
fn variables_by_message(source: &str) -> BTreeMap<String, BTreeSet<String>> {
    let resource = parse(source).unwrap_or_else(|(_, errors)| panic!("{errors:?}"));
    let mut messages = BTreeMap::new();
    for entry in resource.body {
        let Entry::Message(mut message) = entry else {
            continue;
        };
        message.comment = None;
        let id = message.id.name.to_owned();
        let body = vec![Entry::Message(message)];
        let text = fluent_syntax::serializer::serialize(&fluent_syntax::ast::Resource { body });
        let name = |rest: &str| rest.chars().take_while(char::is_ascii_lowercase).collect();
        let variables = text.split('$').skip(1).map(name).collect();
        assert!(!messages.contains_key(&id), "{id} is there twice");
        messages.insert(id, variables);
    }
    messages
}

/// A group's comment in `en.ftl` gives its limit, as in "At most 12 cells."
fn width_limits() -> Vec<(&'static str, usize)> {
    let mut limits = Vec::new();
    let mut limit = None;
    for entry in parse(FILES[0].1).unwrap().body {
        match entry {
            Entry::GroupComment(comment) => {
                let text = comment.content.join(" ");
                let rest = text.split_once("At most ").map(|(_, rest)| rest);
                limit = rest.and_then(|rest| rest.split_once(" cells")?.0.parse().ok());
            }
            Entry::Message(message) => {
                limits.push((message.id.name, limit.expect("each group has a limit")));
            }
            _ => {}
        }
    }
    limits
}

#[test]
fn every_language_has_every_message_with_the_same_variables() {
    let english = variables_by_message(FILES[0].1);
    assert_eq!(english.len(), IDS.len());
    for (language, (name, source)) in Language::all().zip(FILES) {
        assert_eq!(language.to_string(), *name, "name the file by its tag");
        let translated = variables_by_message(source);
        for id in english.keys().chain(translated.keys()) {
            assert_eq!(translated.get(id), english.get(id), "{id} in {name}");
        }
    }
}

#[test]
fn no_message_is_wider_than_its_place() {
    let variables = variables_by_message(FILES[0].1);
    let mut too_wide = Vec::new();
    for language in Language::all() {
        for (id, limit) in width_limits() {
            let mut arguments = FluentArgs::new();
            for name in &variables[id] {
                match name.as_str() {
                    "name" => arguments.set(name, "a-very-long-name"),
                    "score" | "best" => arguments.set(name, 123_456),
                    "rank" | "total" | "number" | "first" | "last" => arguments.set(name, 123),
                    "mode" => arguments.set(name, "classic"),
                    "time" => arguments.set(name, "23h 59m"),
                    "clock" | "gap" => arguments.set(name, "12:34.5"),
                    "tile" => arguments.set(name, "2048"),
                    "tiles" => arguments.set(name, "1024, 64, 8"),
                    "room" => arguments.set(name, "a-room-of-20-letters"),
                    _ => arguments.set(name, 22),
                }
            }
            let text = language.catalogue().format(id, &arguments).expect(id);
            if text.lines().any(|line| width(line) > limit) {
                too_wide.push(format!("{language} {id} is over {limit}: {text}"));
            }
        }
    }
    assert!(too_wide.is_empty(), "{too_wide:#?}");
}

#[test]
fn numbers_are_grouped_and_choose_their_forms() {
    let moves = [1u32, 1204].map(|count| Message::Moves.with("count", count).to_string());
    assert_eq!(moves, ["1 move", "1,204 moves"]);
    let place = |rank: u32| {
        Message::PlaceOf
            .with("rank", rank)
            .with("total", "9")
            .to_string()
    };
    assert_eq!(
        [1, 2, 3, 4, 11, 22, 113].map(place),
        ["1st", "2nd", "3rd", "4th", "11th", "22nd", "113th"].map(|place| format!("{place} of 9"))
    );
}
