//! A race that is over, for one of its runners: the standings, and the way to the next.

use crate::model::race::{Race, RaceKind};
use crate::model::standings::{self, RaceVerdict};
use crate::model::time::{countdown_seconds, next_tick};
use crate::model::web_path::WebPath;
use crate::service::race::lobby;
use crate::text::{ExitSummary, race, site};
use crate::tui::components::{RaceProgress, Standings};
use crate::tui::hint::{GOOD_GAME, PROFILE, QUIT, REVIEW, SHARE};
use crate::tui::screens::prelude::*;

const REMATCH: KeyHint = KeyHint::letter("r", Message::KeyRematch).essential();
const RACE_AGAIN: KeyHint = KeyHint::letter("r", Message::KeyRaceAgain).essential();
const MORE_RACES: KeyHint = KeyHint::letter("r", Message::KeyMoreRaces).essential();
const OWN_GAME: KeyHint = KeyHint::escape(Message::KeyOwnGame);
const REMATCH_KEYS: KeyHints = &[REMATCH, GOOD_GAME, REVIEW, PROFILE, SHARE, OWN_GAME, QUIT];
const QUICK_MATCH_KEYS: KeyHints = &[
    RACE_AGAIN, GOOD_GAME, REVIEW, PROFILE, SHARE, OWN_GAME, QUIT,
];
const HOUSE_BOT_KEYS: KeyHints = &[RACE_AGAIN, REVIEW, SHARE, OWN_GAME, QUIT];
const CHALLENGE_KEYS: KeyHints = &[MORE_RACES, REVIEW, SHARE, OWN_GAME, QUIT];

pub(super) struct AfterRace {
    standings: Standings,
    /// The room's next race, once someone has entered it.
    next: Option<Race>,
}

impl AfterRace {
    pub fn new() -> AfterRace {
        AfterRace {
            standings: Standings::new(),
            next: None,
        }
    }

    pub fn update(&mut self, progress: &RaceProgress, is_live: bool, cx: &Context) {
        self.standings.update(progress, cx);
        if is_live {
            self.next = lobby::next_after(cx.viewer(), progress.race());
        }
    }

    pub fn input(
        &mut self,
        key: Key,
        progress: &RaceProgress,
        is_live: bool,
        cx: &mut Context,
    ) -> Option<Action> {
        match key.lowercase() {
            Key::Enter | Key::Char('r') if !is_live => Some(Action::Open(Route::Challenges)),
            Key::Enter | Key::Char('r') => {
                let next = Action::Open(route_to_next(progress.race(), cx.player()));
                Some(cx.unless_brushed(next, Message::AskRaceAgain))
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

    pub fn choose_row(&mut self, index: usize) {
        self.standings.choose_row(index);
    }

    pub fn chosen_player(&self) -> Option<PlayerId> {
        self.standings.chosen_player()
    }

    pub fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let next = self.next.as_ref()?;
        match next.room_state()?.rematch_at {
            Some(at) => next_tick(at, now),
            None => next.ends_at(),
        }
    }

    pub fn view(&self, frame: &mut Frame, progress: &RaceProgress, is_live: bool) {
        let race = progress.race();
        let keys = match race.kind {
            _ if !is_live => CHALLENGE_KEYS,
            _ if race.house_run.is_some() => HOUSE_BOT_KEYS,
            RaceKind::Rated => QUICK_MATCH_KEYS,
            RaceKind::Room(_) | RaceKind::Unrated => REMATCH_KEYS,
        };
        let title = Message::TitleStandings.with("code", race.id.to_string());
        self.standings.view(frame, Labels::new(title, keys), race);
        if let Some(text) = self.about_next(frame.now()).or(progress.good_games()) {
            frame.notice(StyleRole::Good, text);
        }
    }

    pub fn notice_when_hidden(&self) -> Option<Text> {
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
        (RaceKind::Room(room), _) => Route::Lobby {
            room: room.name.clone(),
            is_ready: true,
        },
        (RaceKind::Rated, _) => Route::FindRival(None),
        (RaceKind::Unrated, Some(rival)) => Route::FindRival(Some(rival)),
        // The rival has been erased, and a quick match would be rated.
        (RaceKind::Unrated, None) => Route::RaceMenu,
    }
}

/// For a runner whose own run is over, whether or not the race is.
pub(super) fn exit_summary(progress: &RaceProgress, cx: &Context) -> Option<ExitSummary> {
    let rows = progress.standings();
    let own = rows.iter().find(|row| row.runner.is(cx.player()))?;
    let verdict = standings::verdict(progress.race(), &rows, Some(cx.player()));
    let text = match (&verdict, race::reason(&verdict)) {
        (RaceVerdict::Pending, _) => Message::FarewellBeforeResult.with("score", own.score),
        (_, Some(reason)) => reason,
        (_, None) => Message::FarewellRace
            .with("score", own.score)
            .with("verdict", race::headline(&verdict)),
    };
    let link = cx.link_to(WebPath::Race(progress.race().id));
    Some(ExitSummary::new(text).with_link(link.map(site::results_link)))
}
