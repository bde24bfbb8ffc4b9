//! Examples of each rule. `service::race::simulation` takes the steps in many orders.

use super::lobby::{HostAction, LONG_WAIT, LobbyError, SHORT_WAIT};
use super::rating::Rating;
use super::running::{FIRST_MOVE_WITHIN, ServerReport, next_rated_race_at};
use super::*;
use crate::model::time::MINUTE;

pub const ADA: PlayerId = PlayerId(1);
pub const BOB: PlayerId = PlayerId(2);
const EVE: PlayerId = PlayerId(3);
const HERE: ServerId = ServerId(1);
const THERE: ServerId = ServerId(2);
const READY: EntryWish = EntryWish::ReadyFor(RaceFormat::STANDARD);
const NOON: Timestamp = Timestamp(1_000_000);
const START: Timestamp = Timestamp(NOON.0 + COUNTDOWN);
const END: Timestamp = Timestamp(START.0 + RaceFormat::STANDARD.length());

/// The empty lobby of the room `friday`.
pub fn friday(id: RaceId, last: Option<&Race>) -> Race {
    Race::lobby(
        id,
        Seed::from([0; 32]),
        "Friday".parse().unwrap(),
        last,
        NOON,
    )
}

pub fn lobby(entrants: &[(PlayerId, bool)]) -> Race {
    let mut race = friday(RaceId(1), None);
    for &(player, ready) in entrants {
        race.join(
            player,
            HERE,
            if ready { READY } else { EntryWish::Nothing },
            NOON,
        )
        .unwrap();
    }
    race
}

/// That of a server which has saved everything, and knows of nothing wrong.
pub fn report() -> ServerReport {
    ServerReport {
        server: HERE,
        dead: Vec::new(),
        may_stop_waiting: true,
        has_saved_runs: true,
        open_elsewhere: Vec::new(),
    }
}

fn report_there() -> ServerReport {
    ServerReport {
        server: THERE,
        ..report()
    }
}

/// The rematch of a race of this many, once some are back and ready.
fn rematch(runners: i64, back: &[i64]) -> Race {
    let last = lobby(&Vec::from_iter(
        (1..=runners).map(|id| (PlayerId(id), true)),
    ));
    let mut race = friday(RaceId(2), Some(&last));
    for &id in back {
        race.join(PlayerId(id), HERE, READY, NOON).unwrap();
    }
    race
}

/// Ada runs here, and Bob there.
fn quick_match(moved: &[PlayerId]) -> Race {
    let entrant = |(player, server)| Entrant {
        rival: Some(Rating::default().strength),
        has_moved: moved.contains(&player),
        ..Entrant::new(player, server)
    };
    let entrants = [(ADA, HERE), (BOB, THERE)].map(entrant).into();
    Race::of_two(RaceId(1), Seed::from([0; 32]), entrants, None, NOON)
}

fn outcome_after_both_report(mut race: Race, now: Timestamp) -> Option<RaceOutcome> {
    for report in [report(), report_there(), report()] {
        race.advance(&report, now);
    }
    let is_finished = race.outcome == Some(RaceOutcome::Finished);
    assert_eq!(race.rated_against(ADA).is_some(), is_finished);
    race.outcome
}

#[test]
fn a_lobby_starts_when_the_last_unready_runner_leaves() {
    let mut race = lobby(&[(ADA, true), (BOB, false), (EVE, true)]);
    assert_eq!(race.phase(NOON), RacePhase::Gathering);
    race.gather(|entrant| entrant.player == BOB, NOON);
    assert_eq!(race.phase(NOON), RacePhase::CountingDown);
    assert_eq!(race.join(BOB, HERE, READY, START), Err(LobbyError::Started));
    assert_eq!(race.join(EVE, THERE, READY, NOON + MINUTE), Ok(()));
    assert_eq!((race.starts_at, &*race.awaited), (Some(START), &[HERE][..]));
}

#[test]
fn a_rematch_waits_a_while_for_those_who_are_missing_and_for_nobody_who_is_not_ready() {
    let mut small = rematch(3, &[1, 2]);
    assert_eq!(small.missing_runners(), [EVE]);
    small.toggle_ready(BOB, NOON);
    small.gather(|_| false, NOON + SHORT_WAIT);
    assert!(small.is_gathering());
    assert_eq!(rematch(3, &[1, 2, 3]).starts_at, Some(START));

    let nine = Vec::from_iter(2..=10);
    for (mut race, wait) in [
        (rematch(3, &[1, 2]), SHORT_WAIT),
        (rematch(10, &nine), LONG_WAIT),
    ] {
        race.gather(|_| false, NOON + wait - 1);
        assert!(race.is_gathering());
        race.gather(|_| false, NOON + wait);
        assert_eq!(race.starts_at, Some(START + wait));
    }
}

#[test]
fn a_few_do_not_start_a_large_rooms_rematch_unless_their_host_begins() {
    let mut race = rematch(10, &[2, 3]);
    race.gather(|_| false, NOON + LONG_WAIT);
    assert!(race.is_gathering());
    race.act_as_host(BOB, false, HostAction::Begin, NOON + LONG_WAIT)
        .unwrap();
    assert!(!race.is_gathering());
}

#[test]
fn only_the_host_begins_and_the_unready_are_left_out() {
    let mut race = lobby(&[(ADA, false), (BOB, false), (EVE, false)]);
    let begin = |race: &mut Race, player| race.act_as_host(player, false, HostAction::Begin, NOON);
    assert_eq!(begin(&mut race, ADA), Err(LobbyError::NobodyReady));
    race.toggle_ready(EVE, NOON);
    assert_eq!(begin(&mut race, EVE), Err(LobbyError::NotHost));
    assert_eq!(begin(&mut race, ADA), Ok(()));
    assert_eq!(Vec::from_iter(race.players()), [ADA, EVE]);
    assert_eq!(begin(&mut race, ADA), Err(LobbyError::Started));
}

#[test]
fn the_host_the_lock_and_removals_pass_to_the_rematch() {
    let mut race = lobby(&[(ADA, false), (BOB, false), (EVE, false)]);
    for action in [HostAction::ToggleLock, HostAction::Remove(EVE)] {
        race.act_as_host(ADA, false, action, NOON).unwrap();
    }
    race.begin_countdown(NOON);
    let mut next = friday(RaceId(2), Some(&race));
    assert_eq!(
        next.join(EVE, HERE, EntryWish::Nothing, NOON),
        Err(LobbyError::Removed)
    );
    assert_eq!(
        next.join(PlayerId(4), HERE, EntryWish::Nothing, NOON),
        Err(LobbyError::Locked)
    );
    next.join(BOB, HERE, EntryWish::Nothing, NOON).unwrap();
    assert_eq!(next.host(NOON), None);
    assert_eq!(next.host(NOON + LONG_WAIT), Some(BOB));
    for _ in 0..2 {
        next.act_as_host(BOB, false, HostAction::ToggleLock, NOON + LONG_WAIT)
            .unwrap();
    }
    next.join(ADA, HERE, EntryWish::Nothing, NOON).unwrap();
    assert_eq!(next.host(NOON + LONG_WAIT), Some(ADA));
}

#[test]
fn a_rated_race_is_called_off_only_for_a_runner_who_has_not_moved() {
    let deadline = START + FIRST_MOVE_WITHIN;
    let called_off = Some(RaceOutcome::CalledOff);
    assert_eq!(
        outcome_after_both_report(quick_match(&[ADA]), deadline - 1),
        None
    );
    assert_eq!(
        outcome_after_both_report(quick_match(&[ADA]), deadline),
        called_off
    );
    assert_eq!(
        outcome_after_both_report(quick_match(&[ADA, BOB]), deadline),
        None
    );
    for (moved, outcome) in [
        (&[][..], called_off),
        (&[ADA, BOB], Some(RaceOutcome::Finished)),
    ] {
        let mut race = quick_match(moved);
        race.resign(BOB, NOON);
        assert_eq!(race.is_run_by(ADA, NOON), outcome != called_off);
        race.note_run(ADA, false, true);
        assert_eq!(outcome_after_both_report(race, NOON), outcome);
    }
}

#[test]
fn a_race_waits_for_every_server_that_had_a_runner_and_is_void_without_one() {
    let mut race = quick_match(&[ADA, BOB]);
    race.move_runner(BOB, HERE, START);
    race.advance(&report(), END);
    assert_eq!(race.phase(END), RacePhase::Ending);
    assert_eq!(
        outcome_after_both_report(race.clone(), END),
        Some(RaceOutcome::Finished)
    );

    let dead = ServerReport {
        dead: vec![THERE],
        ..report()
    };
    let just_back = ServerReport {
        may_stop_waiting: false,
        ..report()
    };
    let void = Some(RaceOutcome::Void);
    let cases = [
        (dead, END, void),
        (report(), END + MINUTE, void),
        (just_back, END + MINUTE, None),
    ];
    for (report, now, outcome) in cases {
        let mut race = race.clone();
        race.advance(&report, now);
        assert_eq!(race.outcome, outcome);
    }
}

#[test]
fn a_server_whose_runners_are_done_may_die_without_voiding_the_race() {
    let mut race = quick_match(&[ADA, BOB]);
    race.note_run(BOB, true, true);
    race.advance(&report_there(), START + SECOND);
    let dead = ServerReport {
        dead: vec![THERE],
        ..report()
    };
    race.advance(&dead, END);
    assert_eq!(race.outcome, Some(RaceOutcome::Finished));
}

#[test]
fn a_start_that_the_database_has_lost_comes_back_as_cut() {
    let waiting = lobby(&[(ADA, true)]);
    let begun = lobby(&[(ADA, true), (BOB, true)]);
    for stored in [None, Some(waiting.clone())] {
        let race = Race::reconciled(stored, Some(&begun)).unwrap();
        assert!(race.was_cut && race.starts_at == begun.starts_at);
    }
    assert_eq!(Race::reconciled(None, Some(&waiting)), None);
}

#[test]
fn the_third_call_off_brings_a_wait_that_doubles_up_to_half_an_hour() {
    let wait = |count| next_rated_race_at(&vec![NOON; count]).map(|at| (at - NOON) / MINUTE);
    let waits = [2, 3, 4, 6, 7, 99].map(wait);
    assert_eq!(
        waits,
        [None, Some(2), Some(4), Some(16), Some(30), Some(30)]
    );
}
