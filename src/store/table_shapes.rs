//! The tables that a backup holds, with their columns in each schema.

use std::ops::RangeInclusive;

use super::race_row::{ENTRANT_COLUMNS, RACE_COLUMNS};
use super::schema::VERSION;
use super::{admin_log, bans, erased_scores, game_row, members, news, puzzles};

const RESULT_COLUMNS: &str =
    "race, player, started_at, game, place, score, rating_before, rating_after, deviation";

pub(super) struct TableShape {
    pub name: &'static str,
    pub columns: &'static str,
    /// A letter a column: integer, text or blob.
    pub types: &'static str,
    /// How many leading columns make up the primary key.
    pub key: usize,
    /// The schema versions in which it has these columns.
    pub schemas: RangeInclusive<i64>,
}

/// Parents come before the tables that refer to them.
pub(super) const TABLES: &[TableShape] = &[
    TableShape {
        name: "players",
        columns: "id, name, upper_form, lower_form, name_locked, private, \
            preferences, last_game, seen_at",
        types: "itttiitii",
        key: 1,
        schemas: 1..=VERSION,
    },
    TableShape {
        name: "credentials",
        columns: "credential, player, added_at",
        types: "tii",
        key: 1,
        schemas: 1..=VERSION,
    },
    TableShape {
        name: "link_codes",
        columns: "player, code_hash, expires_at",
        types: "iti",
        key: 1,
        schemas: 1..=VERSION,
    },
    TableShape {
        name: "games",
        columns: game_row::COLUMNS,
        types: "iititibiiiiiiibiiiib",
        key: 1,
        schemas: 1..=VERSION,
    },
    TableShape {
        name: "pieces",
        columns: "game, starts_at, moves",
        types: "iib",
        key: 2,
        schemas: 1..=VERSION,
    },
    TableShape {
        name: "races",
        columns: "id, room, open, seed, starts_at, expected",
        types: "itibii",
        key: 1,
        schemas: 1..=3,
    },
    TableShape {
        name: "races",
        columns: RACE_COLUMNS,
        types: "itibiiiiiiitttib",
        key: 1,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "entrants",
        columns: "race, player, lane, server, ready",
        types: "iiiii",
        key: 2,
        schemas: 1..=3,
    },
    TableShape {
        name: "entrants",
        columns: ENTRANT_COLUMNS,
        types: "iiiiiii",
        key: 2,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "results",
        columns: RESULT_COLUMNS,
        types: "iiiiiiiii",
        key: 2,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "ratings",
        columns: "player, rating, deviation, volatility, races",
        types: "iiiii",
        key: 1,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "bans",
        columns: "target, ends_at",
        types: "ti",
        key: 1,
        schemas: 1..=5,
    },
    TableShape {
        name: "bans",
        columns: bans::COLUMNS,
        types: "tit",
        key: 1,
        schemas: 6..=VERSION,
    },
    TableShape {
        name: "key_bans",
        columns: bans::COLUMNS,
        types: "tit",
        key: 1,
        schemas: 6..=VERSION,
    },
    TableShape {
        name: "retired_names",
        columns: "form_hash, player",
        types: "ti",
        key: 1,
        schemas: 2..=VERSION,
    },
    TableShape {
        name: "fastest",
        columns: "player, mode, exponent, ms, game",
        types: "itiii",
        key: 3,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "untimed_players",
        columns: "player, queued_at",
        types: "ii",
        key: 1,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "follows",
        columns: "player, friend, ahead_in",
        types: "iit",
        key: 2,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "best_places",
        columns: "player, mode, place",
        types: "iti",
        key: 2,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "news",
        columns: "player, kind, event, mode, other, game, place, total, made_at, seen",
        types: "ititiiiiii",
        key: 4,
        schemas: 4..=5,
    },
    TableShape {
        name: "news",
        columns: news::COLUMNS,
        types: "ititiiiiiit",
        key: 4,
        schemas: 6..=VERSION,
    },
    TableShape {
        name: "puzzle_progress",
        columns: "player, answered, streak, best_streak, searched_games",
        types: "iiiit",
        key: 1,
        schemas: 5..=VERSION,
    },
    TableShape {
        name: "puzzles",
        columns: puzzles::COLUMNS,
        types: "ittiiiii",
        key: 3,
        schemas: 5..=VERSION,
    },
    TableShape {
        name: "members",
        columns: members::MEMBER_COLUMNS,
        types: "titii",
        key: 1,
        schemas: 6..=VERSION,
    },
    TableShape {
        name: "invitations",
        columns: members::INVITATION_COLUMNS,
        types: "iiiiitt",
        key: 1,
        schemas: 6..=VERSION,
    },
    TableShape {
        name: "admin_log",
        columns: admin_log::COLUMNS,
        types: "iitttttit",
        key: 1,
        schemas: 6..=VERSION,
    },
    TableShape {
        name: "pinned",
        columns: "id, line, made_at, ends_at",
        types: "itii",
        key: 1,
        schemas: 6..=VERSION,
    },
    TableShape {
        name: "hidden_rooms",
        columns: "room",
        types: "t",
        key: 1,
        schemas: 6..=VERSION,
    },
    TableShape {
        name: "former_names",
        columns: "player, name, ended_at",
        types: "iti",
        key: 2,
        schemas: 6..=VERSION,
    },
    TableShape {
        name: "first_results",
        columns: RESULT_COLUMNS,
        types: "iiiiiiiii",
        key: 2,
        schemas: 6..=VERSION,
    },
    TableShape {
        name: "erased_scores",
        columns: erased_scores::COLUMNS,
        types: "itiiiiit",
        key: 1,
        schemas: 6..=VERSION,
    },
];
