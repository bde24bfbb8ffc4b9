//! The steps of a race from its countdown to its outcome.
//!
//! What a runner does can only lose them a race that they have moved in. It is void only through an
//! outage, and called off only if fewer than two runners moved.

use super::house_bot::HouseRun;
use super::rating::Strength;
use super::{Departure, Entrant, Race, RaceData, RaceFormat, RaceKind, RaceOutcome, RacePhase};
use crate::game::Seed;
use crate::model::id::{PlayerId, RaceId, ServerId};
use crate::model::time::{HOUR, MINUTE, Millis, SECOND, Timestamp};

/// A race of two is called off if a runner has not moved this long after its start.
pub(crate) const FIRST_MOVE_WITHIN: Millis = 20 * SECOND;
/// A round takes whoever is in its lobby, and a long race would keep all others waiting. So neither waits
/// longer than this for a runner who has not moved.
const FIRST_MOVE_IN_ROOM_WITHIN: Millis = MINUTE;
/// A race is void if a server has not reported this long after its end.
const REPORT_WITHIN: Millis = MINUTE;
/// How far back a player's called-off races count against them.
pub(crate) const CALL_OFFS_COUNT_FOR: Millis = HOUR;
const FREE_CALL_OFFS: usize = 2;
const FIRST_WAIT: Millis = 2 * MINUTE;
const LONGEST_WAIT: Millis = 30 * MINUTE;

/// What one server knows, and a race cannot see for itself.
#[derive(Clone, Debug)]
pub(crate) struct ServerReport {
    pub server: ServerId,
    /// The awaited servers that have died.
    pub dead: Vec<ServerId>,
    /// This is false just after an outage of the database, when no other server can have reported
    /// yet.
    pub may_stop_waiting: bool,
    /// Whether each of the race's games on this server has ended and is saved.
    pub has_saved_runs: bool,
    /// The entrants whose games another server has open, with moves that it may not have saved.
    pub open_elsewhere: Vec<PlayerId>,
}

impl Race {
    /// Makes a race of two, which counts down at once. It is rated if its entrants have rivals'
    /// strengths.
    pub fn of_two(
        id: RaceId,
        seed: Seed,
        entrants: Vec<Entrant>,
        house_run: Option<HouseRun>,
        now: Timestamp,
    ) -> Race {
        let is_rated = entrants.iter().any(|entrant| entrant.rival.is_some());
        let kind = match is_rated {
            true => RaceKind::Rated,
            false => RaceKind::Unrated,
        };
        let mut race = Race(RaceData {
            entrants,
            house_run,
            ..RaceData::new(id, kind, seed)
        });
        race.begin_countdown(now);
        race
    }

    /// Records that a runner is about to play on this server. The race still waits for their
    /// previous server.
    pub fn move_runner(&mut self, player: PlayerId, server: ServerId, now: Timestamp) {
        if self.is_run_by(player, now)
            && let Some(entrant) = self.entrant_mut(player)
        {
            entrant.server = server;
            self.await_server(server);
        }
    }

    /// Records that an entrant has moved, or that their game has ended. Neither fact is ever taken
    /// back.
    pub fn note_run(&mut self, player: PlayerId, has_moved: bool, has_ended: bool) {
        if let Some(entrant) = self.entrant_mut(player) {
            entrant.has_moved |= has_moved;
            entrant.finished |= has_ended;
        }
    }

    pub fn resign(&mut self, player: PlayerId, now: Timestamp) {
        if self.is_run_by(player, now)
            && let Some(entrant) = self.entrant_mut(player)
        {
            entrant.departure = Some(Departure::Resigned);
        }
    }

    /// Records an entrant's "good game", which each can say once.
    pub fn add_good_game(&mut self, player: PlayerId) {
        if self.entrant(player).is_some() && !self.good_games.contains(&player) {
            self.0.good_games.push(player);
        }
    }

    /// Records an outage. The runners may play on, but the race will be void.
    pub fn cut(&mut self) {
        self.0.was_cut |= !self.is_gathering() && self.outcome.is_none();
    }

    /// Adds what another copy of this race knows, and the database may not have yet.
    pub fn learn_from(&mut self, known: &Race) {
        for entrant in &known.entrants {
            self.note_run(entrant.player, entrant.has_moved, entrant.finished);
        }
        self.0.good_games.clone_from(&known.good_games);
        if known.was_cut {
            self.cut();
        }
    }

    /// Returns the race as the database has it, plus what memory knew before that was read. If the
    /// database has lost the start, memory's copy is used, and the race will end as void.
    pub fn reconciled(stored: Option<Race>, known: Option<&Race>) -> Option<Race> {
        match (stored, known) {
            (Some(mut stored), Some(known)) if known.is_gathering() || !stored.is_gathering() => {
                stored.learn_from(known);
                Some(stored)
            }
            (_, Some(known)) if !known.is_gathering() => Some(Race(RaceData {
                was_cut: true,
                outcome: None,
                results: Vec::new(),
                ..known.0.clone()
            })),
            (stored, _) => stored,
        }
    }

    /// Takes the steps that a server's report and the time allow, up to the outcome.
    pub fn advance(&mut self, report: &ServerReport, now: Timestamp) {
        let Some(start) = self.starts_at.filter(|_| self.outcome.is_none()) else {
            return;
        };
        let is_overdue =
            report.may_stop_waiting && start + self.format.length() + REPORT_WITHIN <= now;
        let is_lost = |server: &ServerId| {
            *server != report.server && (is_overdue || report.dead.contains(server))
        };
        if self.awaited.iter().any(is_lost) {
            self.0.awaited.retain(|server| !is_lost(server));
            self.cut();
        }
        if self
            .first_move_within()
            .is_some_and(|wait| start + wait <= now)
        {
            self.mark_absent(report);
        }
        let mut here = self.entrants.iter().filter(|it| it.server == report.server);
        if report.has_saved_runs && (self.is_over(now) || here.all(Entrant::is_done)) {
            self.0.awaited.retain(|&server| server != report.server);
        }
        // A server of release 0.2.0 awaits nobody in the races that it starts.
        let is_all_saved = self.was_cut || report.open_elsewhere.is_empty();
        if self.phase(now) == RacePhase::Ending && self.awaited.is_empty() && is_all_saved {
            self.0.outcome = Some(self.final_outcome());
        }
    }

    /// Returns the strength that a runner's result is rated against, if the race changes their
    /// rating.
    pub fn rated_against(&self, player: PlayerId) -> Option<Strength> {
        let rival = self.entrant(player)?.rival;
        rival.filter(|_| self.outcome == Some(RaceOutcome::Finished))
    }

    /// Returns how long an entrant has for their first move, if that is limited.
    fn first_move_within(&self) -> Option<Millis> {
        match self.room_state() {
            _ if self.was_cut => None,
            Some(room) => {
                let is_long = self.format.length() > RaceFormat::STANDARD.length();
                (room.round.is_some() || is_long).then_some(FIRST_MOVE_IN_ROOM_WITHIN)
            }
            None => (!self.has_resigner()).then_some(FIRST_MOVE_WITHIN),
        }
    }

    /// Marks this server's runners who have not moved as absent. Only a runner's own server can
    /// tell that.
    fn mark_absent(&mut self, report: &ServerReport) {
        for entrant in &mut self.0.entrants {
            let is_here =
                entrant.server == report.server && !report.open_elsewhere.contains(&entrant.player);
            if is_here && !entrant.has_moved && entrant.departure.is_none() {
                entrant.departure = Some(Departure::Absent);
            }
        }
    }

    fn has_resigner(&self) -> bool {
        let mut entrants = self.entrants.iter();
        entrants.any(|entrant| entrant.departure == Some(Departure::Resigned))
    }

    fn final_outcome(&self) -> RaceOutcome {
        match self.was_cut {
            true => RaceOutcome::Void,
            false if self.lacked_a_runner() => RaceOutcome::CalledOff,
            false => RaceOutcome::Finished,
        }
    }

    /// Whether fewer than two entrants ran. In a room that counts only if someone has resigned, so that
    /// a runner who plays out the clock alone still wins. A round needs only one runner.
    pub fn lacked_a_runner(&self) -> bool {
        let away = self
            .entrants
            .iter()
            .filter(|it| it.has_stayed_away())
            .count();
        away > 0
            && self.round().is_none()
            && self.entrants.len() - away < 2
            && (self.room().is_none() || self.has_resigner())
    }
}

/// Returns when a player may next have a rated race, after calling off the races that started at
/// these times. The wait doubles with each.
pub(crate) fn next_rated_race_at(call_offs: &[Timestamp]) -> Option<Timestamp> {
    let doublings = call_offs.len().checked_sub(FREE_CALL_OFFS + 1)?.min(8);
    Some(*call_offs.iter().max()? + (FIRST_WAIT << doublings).min(LONGEST_WAIT))
}
