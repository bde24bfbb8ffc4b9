//! A race once it is over: its standings, and the way to the next.

use crate::model::races::{EntryWish, Race, RaceKind, Round};
use crate::model::time::{Millis, SECOND, countdown_seconds, next_tick};
use crate::service::races::{self, lobby};
use crate::text::events;
use crate::tui::components::{RaceProgress, Standings, is_past_standings};
use crate::tui::frame::Priority;
use crate::tui::keys::{GOOD_GAME, LEAGUE, PROFILE, QUIT, REVIEW, SHARE};
use crate::tui::screens::prelude::*;

const REMATCH: KeyHint = KeyHint::letter("r", Message::KeyRematch).essential();
const RACE_AGAIN: KeyHint = KeyHint::letter("r", Message::KeyRaceAgain).essential();
const NEXT_ROUND: KeyHint = KeyHint::letter("r", Message::KeyNextRound).essential();
const MORE_RACES: KeyHint = KeyHint::letter("r", Message::KeyMoreRaces).essential();
const OWN_GAME: KeyHint = KeyHint::escape(Message::KeyOwnGame);
const REMATCH_KEYS: KeyHints = &[REMATCH, GOOD_GAME, REVIEW, PROFILE, SHARE, OWN_GAME, QUIT];
const ROOM_KEYS: KeyHints = &[
    REMATCH, GOOD_GAME, LEAGUE, REVIEW, PROFILE, SHARE, OWN_GAME, QUIT,
];
const ROUND_KEYS: KeyHints = &[NEXT_ROUND, GOOD_GAME, LEAGUE, REVIEW, OWN_GAME, QUIT];
const QUICK_MATCH_KEYS: KeyHints = &[
    RACE_AGAIN, GOOD_GAME, REVIEW, PROFILE, SHARE, OWN_GAME, QUIT,
];
const HOUSE_BOT_KEYS: KeyHints = &[RACE_AGAIN, REVIEW, SHARE, OWN_GAME, QUIT];
const CHALLENGE_KEYS: KeyHints = &[MORE_RACES, REVIEW, SHARE, OWN_GAME, QUIT];

/// A runner who is on another screen is left there until this long before the next round.
const CALLED_BACK_AT: Millis = 8 * SECOND;

#[derive(Default)]
pub(super) struct AfterRace {
    standings: Standings,
    /// The room's next race, once someone has entered it.
    next: Option<Race>,
    /// The round that follows this race, if that was a round too.
    next_round: Option<Round>,
    /// Whether the player goes on to the next round unasked. One who made no move may be away.
    goes_on: bool,
    has_tried_lobby: bool,
}

impl AfterRace {
    pub fn update(&mut self, progress: &RaceProgress, cx: &Context) {
        self.standings.update(progress, cx.page_body(), cx);
        let race = progress.race();
        let Some(room) = race.room().filter(|_| progress.is_live()) else {
            return;
        };
        self.next = lobby::next_after(cx.viewer(), race);
        let follows = |next: &Round| {
            let is_after =
                |own: Round| (own.evening, own.number + 1) == (next.evening, next.number);
            race.outcome.is_some() && race.round().is_some_and(is_after)
        };
        let open = races::events::open_round(cx.session().services(), room, cx.now());
        // Until it has a lobby, a late round is always a whole break away. So its first time is kept.
        let without_lobby = open.and(self.next_round).or(open);
        self.next_round = self
            .next
            .as_ref()
            .map_or(without_lobby, Race::round)
            .filter(follows);
        let has_run = race
            .entrant(cx.player())
            .is_some_and(|own| !own.has_stayed_away() || race.was_cut);
        self.goes_on = has_run && lobby::is_free(cx.session());
    }

    /// Returns the route to the next round's lobby, once. If the lobby refuses, the player is told why,
    /// and `r` tries again.
    pub fn redirect(&mut self, race: &Race, cx: &Context) -> Option<Route> {
        let is_due = self
            .own_next_round()
            .is_some_and(|round| is_past_standings(round, cx.now()));
        self.has_tried_lobby |= is_due;
        is_due.then(|| route_to_next(race, cx.player()))
    }

    /// Whether the screens above this one must close, for the player to be in the next round.
    pub fn needs_attention(&self, now: Timestamp) -> bool {
        self.own_next_round()
            .is_some_and(|round| round.starts_at - CALLED_BACK_AT <= now)
    }

    fn own_next_round(&self) -> Option<Round> {
        self.next_round
            .filter(|_| self.goes_on && !self.has_tried_lobby)
    }

    pub fn input(&mut self, key: Key, progress: &RaceProgress, cx: &mut Context) -> Option<Action> {
        match key.lowercase() {
            Key::Enter | Key::Char('r') if !progress.is_live() => {
                Some(Action::Open(Route::Challenges))
            }
            Key::Enter | Key::Char('r') => {
                let next = Action::Open(route_to_next(progress.race(), cx.player()));
                Some(next.unless_brushed(cx, Message::AskRaceAgain))
            }
            Key::Char('e') if progress.is_live() => {
                Some(Action::Open(Route::League(progress.race().room()?.clone())))
            }
            Key::Char('v') => {
                let rows = progress.standings();
                let own = rows.iter().find(|row| row.runner.is(cx.player()))?;
                let Some(game) = own.runner.game_id else {
                    cx.inform(Message::ReviewNoMoves);
                    return Some(Action::Stay);
                };
                Some(Action::Open(Route::Review(game)))
            }
            Key::Escape => Some(Action::Open(cx.own_game())),
            _ => self.standings.input(key, cx),
        }
    }

    pub fn chosen_player(&self) -> Option<PlayerId> {
        self.standings.chosen_player()
    }

    pub fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        if let Some(round) = self.next_round {
            return next_tick(round.starts_at, now);
        }
        let next = self.next.as_ref()?;
        match next.room_state()?.rematch_at {
            Some(at) => next_tick(at, now),
            None => next.ends_at(),
        }
    }

    pub fn view(&self, frame: &mut Frame, progress: &RaceProgress) {
        let race = progress.race();
        let keys = match race.kind {
            _ if !progress.is_live() => CHALLENGE_KEYS,
            _ if race.house_run.is_some() => HOUSE_BOT_KEYS,
            RaceKind::Rated => QUICK_MATCH_KEYS,
            RaceKind::Room(_) if self.next_round.is_some() => ROUND_KEYS,
            RaceKind::Room(_) => ROOM_KEYS,
            RaceKind::Unrated => REMATCH_KEYS,
        };
        let title = Message::TitleStandings.with("code", race.id.to_string());
        frame.page(Labels::new(title, keys));
        self.standings.view(frame, race);
        let was_last_round =
            race.round().is_some_and(|it| it.number == it.of) && progress.is_live();
        if let Some(round) = self.next_round.filter(|it| frame.now() < it.starts_at) {
            let message = if self.own_next_round().is_some() {
                Message::RoundNext
            } else {
                Message::RoundNextIfAsked
            };
            let texts = events::round_starts(message, round, frame.now());
            frame.announce_fitting(Priority::Screen, StyleRole::Good, texts);
        } else if was_last_round {
            let texts = [Message::RoundLast, Message::RoundLastShort].map(Text::from);
            frame.announce_fitting(Priority::Screen, StyleRole::Good, texts);
        } else if let Some(text) = self.about_next(frame.now()).or(progress.good_games()) {
            frame.notice(StyleRole::Good, text);
        }
    }

    pub fn notice_when_hidden(&self, now: Timestamp) -> Option<Text> {
        if self.next_round.is_some() {
            let [text, _] =
                events::round_starts(Message::RoundNextBehind, self.own_next_round()?, now);
            return Some(text);
        }
        Some(Text::from(match self.next.as_ref()?.is_gathering() {
            true => Message::RematchGatheringBehind,
            false => Message::RematchStartedBehind,
        }))
    }

    fn about_next(&self, now: Timestamp) -> Option<Text> {
        let next = self.next.as_ref()?;
        Some(match next.room_state()?.rematch_at {
            _ if !next.is_gathering() => Message::RematchStarted.into(),
            Some(at) => Message::RematchStarting.with("seconds", countdown_seconds(at - now)),
            None => Message::RematchGathering.with("count", next.entrants.len()),
        })
    }
}

fn route_to_next(race: &Race, player: PlayerId) -> Route {
    match (&race.kind, race.players().find(|&other| other != player)) {
        (RaceKind::Room(room), _) => {
            Route::Lobby(room.name.clone(), EntryWish::ReadyFor(race.format))
        }
        (RaceKind::Rated, _) => Route::FindRival(None),
        (RaceKind::Unrated, Some(rival)) => Route::FindRival(Some(rival)),
        // The rival has been erased, and a quick match would be rated.
        (RaceKind::Unrated, None) => Route::RaceMenu,
    }
}
