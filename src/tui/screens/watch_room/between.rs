//! A watched room while no race runs: the last race's standings, the evening's table and the lobby. A
//! wide terminal has them side by side, and any other has the one that matters most.

use ratatui::layout::{Constraint, Flex, Layout, Rect};

use super::clock;
use crate::model::id::RaceId;
use crate::model::races::{LeagueRow, LeagueSpan, Race, RaceOutcome, Room, Round};
use crate::service::races;
use crate::text::table::Medium;
use crate::text::{events, tables};
use crate::tui::components::lobby_pane::{BEGIN, LOCK, REMOVE, UNLOCK};
use crate::tui::components::{
    LeagueReader, LobbyPane, RaceProgress, STANDINGS_BETWEEN_ROUNDS, SelectList, Standings,
};
use crate::tui::frame::Priority;
use crate::tui::keys::{BACK, LEAGUE, MENU, PROFILE, QUIT};
use crate::tui::layout::{PageLayout, below, row};
use crate::tui::screens::prelude::*;

const JOIN: KeyHint = KeyHint::enter(Message::KeyJoin);
const KEYS: KeyHints = &[JOIN, PROFILE, LEAGUE, MENU, BACK, QUIT];
const HOST_KEYS: KeyHints = &[JOIN, BEGIN, REMOVE, LOCK, LEAGUE, MENU, BACK, QUIT];
const LOCKED_HOST_KEYS: KeyHints = &[JOIN, BEGIN, REMOVE, UNLOCK, LEAGUE, MENU, BACK, QUIT];

const COLUMN_WIDTH: u16 = 62;
const COLUMN_GAP: u16 = 5;

pub(super) struct BetweenRaces {
    room: Room,
    wide: Option<PageLayout>,
    /// The command that brings a runner here.
    invitation: String,
    /// The last race and its outcome, as the standings and the table were made for them.
    last: Option<(RaceId, Option<RaceOutcome>)>,
    last_changed_at: Timestamp,
    standings: Option<Standings>,
    evening: LeagueReader,
    /// The evening's table, and the area of its heading.
    table: Option<(SelectList<LeagueRow>, Rect)>,
    lobby: Option<(RaceId, LobbyPane)>,
    is_locked: bool,
    /// The round that is counted down to.
    round: Option<Round>,
    /// What comes next if no round is counted down to, in a long wording and a short one.
    next: Option<[Text; 2]>,
}

impl BetweenRaces {
    pub fn new(room: Room) -> BetweenRaces {
        BetweenRaces {
            room,
            wide: None,
            invitation: String::new(),
            last: None,
            last_changed_at: Timestamp::default(),
            standings: None,
            evening: LeagueReader::new(LeagueSpan::Evening),
            table: None,
            lobby: None,
            is_locked: false,
            round: None,
            next: None,
        }
    }

    pub fn update(
        &mut self,
        race: Option<&RaceProgress>,
        lobby: Option<&RaceProgress>,
        wide: Option<PageLayout>,
        cx: &Context,
    ) {
        let last = race.map(|it| (it.race().id, it.race().outcome));
        if std::mem::replace(&mut self.last, last) != last {
            self.standings = None;
            self.evening.outdate();
            self.last_changed_at = cx.now();
        }
        self.evening.update(&self.room, cx);
        self.wide = wide;
        self.invitation = cx.connect().public_to(&self.room.command());
        let last_round = race
            .map(RaceProgress::race)
            .filter(|it| it.outcome.is_some())
            .and_then(Race::round);
        let open = races::events::open_round(cx.session().services(), &self.room, cx.now());
        // The runners are still on their standings at first, so the next round has no lobby yet. If none
        // comes, the round is always a whole break away. So its first time is kept.
        let following = open.filter(|next| last_round.is_some() && next.number > 1);
        let known = self
            .round
            .filter(|it| Some(it.number) == following.map(|next| next.number));
        self.round = lobby.map_or(known.or(following), |it| it.race().round());
        self.is_locked = lobby
            .and_then(|it| it.race().room_state())
            .is_some_and(|it| it.is_locked());
        self.next = self.describe_next(
            race.map(RaceProgress::race),
            lobby.map(RaceProgress::race),
            open,
            cx,
        );

        let has_table = self.evening.league().is_some_and(|it| !it.rows.is_empty());
        let [standings_area, table_area, lobby_area] = match wide {
            Some(page) => side_by_side(page.body, [race.is_some(), has_table, lobby.is_some()]),
            None => {
                let has_had_time = self.last_changed_at + STANDINGS_BETWEEN_ROUNDS <= cx.now();
                let is_event = last_round.is_some() || self.round.is_some();
                let shows_standings = race.is_some() && !(is_event && has_had_time);
                let is_round_or_first = self.round.is_some() || race.is_none();
                let shows_lobby = !shows_standings && lobby.is_some() && is_round_or_first;
                let shows_table = !shows_standings && !shows_lobby && has_table;
                [shows_standings, shows_table, shows_lobby].map(|it| it.then_some(cx.page_body()))
            }
        };
        self.standings = race.zip(standings_area).map(|(race, area)| {
            let mut standings = self.standings.take().unwrap_or_default();
            standings.update(race, area, cx);
            standings
        });
        self.table = self.evening.league().zip(table_area).map(|(league, area)| {
            let mut rows = SelectList::headed(league.rows.clone()).opened_only_by_enter();
            rows.place(below(area, 2));
            (rows, area)
        });
        self.lobby = lobby.zip(lobby_area).map(|(lobby, area)| {
            let race = lobby.race();
            let earlier = self.lobby.take().filter(|(id, _)| *id == race.id);
            let mut pane = earlier.map_or_else(|| LobbyPane::new(race), |(_, pane)| pane);
            pane.update(race, lobby.entrants(), area, cx);
            (race.id, pane)
        });
    }

    fn describe_next(
        &self,
        race: Option<&Race>,
        lobby: Option<&Race>,
        open_round: Option<Round>,
        cx: &Context,
    ) -> Option<[Text; 2]> {
        if race.is_some_and(|race| races::lobby::is_holding_room(cx.viewer(), race)) {
            return None;
        }
        let services = cx.session().services();
        let event = races::events::in_room(cx.viewer(), &self.room);
        let event = event.map(|it| events::next(&it, services.settings().zone(), cx.now()));
        let is_over = open_round.is_none() && race.and_then(Race::round).is_some();
        let winner = self
            .evening
            .league()
            .and_then(|it| it.rows.first())
            .filter(|_| is_over);
        let text = match (lobby, open_round, winner) {
            (_, _, Some(winner)) => {
                let won = Message::RoundWon.with("name", &winner.name);
                return Some([won, Message::RoundLastShort.into()]);
            }
            (None, Some(round), _) if round.number > 1 || round.evening <= cx.now() => {
                events::with_round(Message::RoundWaits, round)
            }
            (Some(lobby), ..) if race.is_some() => {
                Message::WatchRematch.with("count", lobby.entrants.len())
            }
            (Some(_), ..) => Message::WatchLobby.into(),
            (None, ..) => event.or(race.is_none().then(|| Message::WatchNobody.into()))?,
        };
        Some([text.clone(), text])
    }

    pub fn round_starts_at(&self) -> Option<Timestamp> {
        Some(self.round?.starts_at)
    }

    /// Gives a key to the lobby if that is shown, and otherwise to the standings.
    pub fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        match &mut self.lobby {
            Some((_, lobby)) => lobby.input(key, cx),
            None => self.standings.as_mut()?.input(key, cx),
        }
    }

    pub fn chosen_player(&self) -> Option<PlayerId> {
        match &self.lobby {
            Some((_, lobby)) => lobby.chosen_player(),
            None => self.standings.as_ref()?.chosen_player(),
        }
    }

    pub fn view(&self, frame: &mut Frame, title: Text, race: Option<&Race>) {
        let keys = match self
            .lobby
            .as_ref()
            .is_some_and(|(_, lobby)| lobby.may_host())
        {
            true if self.is_locked => LOCKED_HOST_KEYS,
            true => HOST_KEYS,
            false => KEYS,
        };
        let page = self.wide.unwrap_or(frame.info().page);
        frame.header_and_footer(page, Labels::new(title, keys));
        if let Some((standings, race)) = self.standings.as_ref().zip(race) {
            standings.view(frame, race);
        }
        if let Some(((rows, area), league)) = self.table.as_ref().zip(self.evening.league()) {
            let heading = Text::joined([Message::WatchEvening.into(), events::days(league)]);
            frame.text(*area, StyleRole::Accent, heading);
            rows.view(frame, |rows| tables::league(Medium::Screen, rows));
        }
        if let Some((_, lobby)) = &self.lobby {
            lobby.view(frame);
        }

        let round = self.round.filter(|it| frame.now() < it.starts_at);
        let countdown = round.map(|it| events::round_starts(Message::RoundStarts, it, frame.now()));
        let next = countdown.or(self.next.clone());
        let is_empty = self.standings.is_none() && self.table.is_none() && self.lobby.is_none();
        if self.wide.is_some() || is_empty {
            let [text, _] = next.unwrap_or([Text::EMPTY; 2]);
            let rest = frame.paragraph(page.body, StyleRole::Strong, text);
            frame.text(row(rest, 1), StyleRole::Faint, Message::WatchHowToJoin);
            frame.paragraph(below(rest, 2), StyleRole::Accent, self.invitation.clone());
            if let Some(round) = round {
                clock::view(frame, page.body, round.starts_at - frame.now());
            }
        } else if let Some(texts) = next {
            frame.announce_fitting(Priority::Screen, StyleRole::Good, texts);
        }
    }
}

/// Gives a column to each of the parts that are shown, below the clock and what stands beside it.
fn side_by_side(body: Rect, are_shown: [bool; 3]) -> [Option<Rect>; 3] {
    let shown = are_shown.iter().filter(|&&is_shown| is_shown);
    let layout = Layout::horizontal(shown.map(|_| Constraint::Max(COLUMN_WIDTH)));
    let areas = layout
        .spacing(COLUMN_GAP)
        .flex(Flex::Start)
        .split(below(body, clock::SIZE.height + 1));
    let mut areas = areas.iter().copied();
    are_shown.map(|is_shown| is_shown.then(|| areas.next()).flatten())
}
