//! These texts are what this release sends. Every later release must go on reading them.

use serde_json::{Value, json};

use super::*;
use crate::cluster::event::Event;
use crate::cluster::message::{BusMessage, PeerRequest};

const SEED: &str = "AQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQE=";

fn score() -> Value {
    json!({"slot": ["daily", 20822, "classic"], "day": 20822, "player": 1, "game": 2, "score": 4,
           "scored_at": 5, "moves": 6, "max_exponent": 2})
}

fn events() -> Value {
    let mut settled = score();
    settled["kind"] = json!("score");
    let preferences = crate::model::accounts::preferences::Preferences::default().to_json();
    let in_room = json!(
        {"kind": "race", "id": 7, "room": "friday", "seed": SEED, "starts_at": 5, "expected": 1,
         "outcome": null, "was_cut": true, "awaited": [8], "rematch_at": 3, "format": "5x5 60 512",
         "round": {"schedule": 9, "evening": 2, "number": 1, "of": 3, "starts_at": 5},
         "rated": false, "settled": false, "series": 6, "first_host": 1, "locked_to": [1, 2],
         "host_due_by": 4, "last_runners": [2],
         "removed": [3], "wins": [[1, 2]], "bot": 0, "bot_moves": "",
         "entrants": [{"player": 1, "server": 8, "ready": true, "finished": false,
                       "has_moved": false, "departure": 2, "result": null, "runners": 0, "goal_ms": null,
                       "rival": null, "rating_change": null}]}
    );
    let rated = json!(
        {"kind": "race", "id": 7, "room": null, "seed": SEED, "starts_at": 5, "expected": 0,
         "outcome": 0, "was_cut": false, "awaited": [], "rematch_at": null, "format": "classic",
         "round": null,
         "rated": true, "settled": true, "series": null, "first_host": null, "locked_to": [],
         "host_due_by": 0, "last_runners": [],
         "removed": [], "wins": [], "bot": 3, "bot_moves": "AQI=",
         "entrants": [{"player": 1, "server": 8, "ready": true, "finished": true,
                       "has_moved": true, "departure": 0, "result": [2, 1, 8], "runners": 2, "goal_ms": 9,
                       "rival": [15, 6], "rating_change": [15, [16, 2]]}]}
    );
    json!([
        {"kind": "profile", "player": 1, "name": "ada", "private": true},
        {"kind": "settings", "player": 1, "preferences": preferences, "last_game": 2},
        settled,
        {"kind": "reranked", "player": 1, "scores": [score()]},
        {"kind": "unranked", "game": 2},
        {"kind": "superseded", "game": 2},
        {"kind": "taken", "game": 2, "epoch": 3},
        {"kind": "deleted", "player": 1, "was_linked": true},
        {"kind": "kicked", "player": 1, "at": 5},
        {"kind": "unlinked", "player": 1, "credential": "SHA256:key"},
        in_room,
        rated,
        {"kind": "good_game", "race": 7, "player": 1},
        {"kind": "race_offer", "asker": 1, "invited": 2, "strength": [15, 3], "server": 8,
         "session": 9, "made_at": 5, "avoids": [3]},
        {"kind": "offer_closed", "player": 1},
        {"kind": "run_finished", "race": 7, "player": 1},
        {"kind": "banned", "target": "192.0.2.0/24", "until": 5},
        {"kind": "unbanned", "target": "3-1kq"},
        {"kind": "announced", "text": "hello", "until": 5},
        {"kind": "pinned", "text": "hello", "made_at": 4, "until": 5},
        {"kind": "banned", "target": "SHA256:key", "until": null, "reason": "spam"},
        {"kind": "kicked", "player": 1, "at": 5, "reason": "spam"},
        {"kind": "restored", "game": 2, "standing": 1},
        {"kind": "news", "player": 1},
        {"kind": "admitted", "credential": "SHA256:key"},
        {"kind": "revoked", "credential": "SHA256:key", "reason": "left"},
        {"kind": "member_erased", "credential": "SHA256:key"},
        {"kind": "site_changed"},
        {"kind": "access_changed", "members_only": true},
        {"kind": "room_hidden", "room": "friday"},
        {"kind": "room_unhidden", "room": "friday"},
    ])
}

fn messages() -> Value {
    let slot = json!(["bot", 0, "3x3"]);
    let game = json!({"id": 2, "player": 1, "slot": slot, "rules": 1, "seed": SEED, "standing": 1,
        "started_at": 3, "epoch": 4, "ended": false, "score": 8, "moves": 2,
        "board": "AQIAAAAAAAAD", "scored_at": 5, "played_ms": 6, "won_ms": null, "tail_at": 7,
        "tail": "AQI="});
    json!([
        {"kind": "events_written"},
        {"kind": "presence", "host_key": "SHA256:key", "players": 3, "live_games": 2,
         "following": [[["player", 1], 2], [["bot", 1], 3]], "scores": [score()]},
        {"kind": "follow", "topic": ["race", 7]},
        {"kind": "game", "game": game, "is_open": true},
        {"kind": "game_gone", "game": 2},
        {"kind": "request", "id": 1, "request": {"kind": "release", "player": 1, "slot": slot}},
        {"kind": "request", "id": 2, "request": {"kind": "store_player", "credential": "SHA256:k"}},
        {"kind": "request", "id": 3, "request": {"kind": "roster"}},
        {"kind": "request", "id": 4, "request": {"kind": "live_games", "limit": 100}},
        {"kind": "reply", "id": 3,
         "roster": [{"player": 1, "name": "ada", "address": "::1", "since": 5, "server": 8}],
         "live_games": [{"player": 1, "name": "ada", "slot": slot, "score": 8}]},
        {"kind": "announced", "text": "hello", "until": 5},
        {"kind": "pinned", "text": "", "made_at": 4, "until": null},
    ])
}

/// Gives every object a field that this release does not know, and the list a kind.
fn from_the_future(mut list: Value) -> String {
    fn add_fields(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(add_fields),
            Value::Object(fields) => {
                fields.values_mut().for_each(add_fields);
                fields.insert("weather".into(), json!({"rain": [1.5]}));
            }
            _ => {}
        }
    }
    let new_kind = json!({"kind": "tournament", "player": "ada"});
    list.as_array_mut().unwrap().insert(1, new_kind);
    add_fields(&mut list);
    list.to_string()
}

fn decode_events(json: &str) -> serde_json::Result<Vec<Event>> {
    let mut events = decode(json)?;
    events.retain(|event| !matches!(event, Event::Unknown));
    Ok(events)
}

fn decode_messages(json: &str) -> serde_json::Result<Vec<BusMessage>> {
    let mut messages = decode(json)?;
    messages.retain(|message| !matches!(message, BusMessage::Unknown));
    Ok(messages)
}

#[test]
fn an_event_that_lacks_a_field_fails_its_list_so_that_memory_is_read_again() {
    assert!(decode_events(r#"[{"kind": "unranked"}]"#).is_err());
    assert!(decode_events(r#"[{"kind": "reranked", "player": 1, "scores": [{}]}]"#).is_err());
}

fn parse(json: String) -> Value {
    serde_json::from_str(&json).unwrap()
}

#[test]
fn all_reads_back_whatever_a_newer_release_adds() {
    let read = decode_events(&from_the_future(events())).unwrap();
    assert_eq!(parse(encode(&read)), events());
    let read = decode_messages(&from_the_future(messages())).unwrap();
    assert_eq!(parse(encode(&read)), messages());
}

#[test]
fn a_race_that_release_0_2_0_has_settled_is_taken_as_still_to_be_read() {
    let sent = json!([
        {"kind": "race", "id": 7, "seed": SEED, "starts_at": 5, "rated": true, "settled": true,
         "entrants": [{"player": 1, "server": 8, "ready": true, "finished": true,
                       "rival": [15, 6], "rating_change": [15, [16, 2]]}]},
        {"kind": "offer", "asker": 1, "invited": 2, "strength": [15, 3], "server": 8,
         "session": 9, "made_at": 5},
    ]);
    let read = decode_events(&sent.to_string()).unwrap();
    assert!(matches!(&read[..], [Event::Race(race)]
        if race.outcome.is_none() && race.entrants.len() == 1));
}

#[test]
fn what_names_a_newer_mode_or_rules_is_skipped_and_its_request_is_answered() {
    let mut list = messages();
    list[1]["scores"][0]["slot"][2] = json!("7x7");
    list[3]["game"]["rules"] = json!(2);
    list[5]["request"]["kind"] = json!("dance");
    let read = decode_messages(&list.to_string()).unwrap();
    assert!(matches!(&read[1], BusMessage::Presence(is) if is.scores.is_empty()));
    assert!(matches!(read[3], BusMessage::GameGone { game: _ }));
    assert!(matches!(
        read[4],
        BusMessage::Request {
            request: PeerRequest::Unknown,
            ..
        }
    ));
}
