//! Simulated people and scripts, and how often each is taken for the other.
//!
//! `cargo test --lib suspicion -- --nocapture` prints how often that happens.

use std::f64::consts::TAU;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::Inspection;
use crate::coach::{Budget, Coach, suspicion};
use crate::game::play::{Move, Moves};
use crate::game::playback::Playback;
use crate::game::{Direction, Game, Mode, Seed};
use crate::model::coaching::Suspicion;
use crate::model::play::MAX_PAUSE;

const TIMED_GAMES: usize = 1000;
const SEARCHED_GAMES: usize = 16;
/// A shorter game leads no table.
const MIN_TIMED_MOVES: usize = 150;
const MAX_TIMED_MOVES: usize = 1000;
const SEARCHED_MOVES: u32 = 150;
const AROUND: [Direction; 4] = [
    Direction::Left,
    Direction::Down,
    Direction::Right,
    Direction::Up,
];

struct Chance(ChaCha8Rng);

impl Chance {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (f64::from(self.0.next_u32()) + 0.5) / 2f64.powi(32)
    }

    fn happens(&mut self, probability: f64) -> bool {
        self.between(0.0, 1.0) < probability
    }

    /// Log-normal, as the times between a person's keys are.
    fn around(&mut self, median: f64, spread: f64) -> f64 {
        let radius = (-2.0 * self.between(0.0, 1.0).ln()).sqrt();
        median * (spread * radius * self.between(0.0, TAU).cos()).exp()
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.next_u32() as usize % choices.len()]
    }

    fn new_game(&mut self, mode: Mode) -> Game {
        let mut seed = [0; 32];
        self.0.fill_bytes(&mut seed);
        Game::new(mode, Seed::from(seed))
    }
}

/// Keys, each with the milliseconds since the one before.
type KeyPresses = Vec<(Direction, f64)>;
type Typist = fn(&mut Chance) -> KeyPresses;

fn thinking(chance: &mut Chance) -> KeyPresses {
    let pace = chance.between(150.0, 1500.0);
    let press = |_| {
        let pause = if chance.happens(0.02) { 20.0 } else { 1.0 };
        (chance.pick(&AROUND), pause * chance.around(pace, 0.5))
    };
    (0..MAX_TIMED_MOVES).map(press).collect()
}

/// Rolls the fingers over the four keys at 6 to 14 a second, evenly and without a pause.
fn mashing(chance: &mut Chance) -> KeyPresses {
    let pace = 1000.0 / chance.between(6.0, 14.0);
    let spread = chance.between(0.12, 0.35);
    let keys = AROUND.into_iter().cycle().take(MAX_TIMED_MOVES);
    keys.map(|dir| (dir, chance.around(pace, spread))).collect()
}

/// Holds each key for a while. The keyboard repeats it exactly, up to 60 times a second.
fn holding(chance: &mut Chance) -> KeyPresses {
    let delay = chance.between(150.0, 500.0);
    let repeat = 1000.0 / chance.between(20.0, 60.0);
    let mut keys = Vec::new();
    for dir in AROUND.into_iter().cycle().take(MAX_TIMED_MOVES / 2) {
        keys.extend([(dir, chance.around(150.0, 0.3)), (dir, delay)]);
        keys.extend(vec![(dir, repeat); chance.between(0.0, 40.0) as usize]);
    }
    keys
}

/// Plays on blindly over a link that stalls for up to 12 s, and then delivers all at once.
fn stalling(chance: &mut Chance) -> KeyPresses {
    let mut keys = mashing(chance);
    let mut start = chance.between(1.0, 200.0) as usize;
    while start < keys.len() {
        let end = keys.len().min(start + chance.between(2.0, 70.0) as usize);
        let stall = keys[start..end].iter().map(|(_, ms)| ms).sum();
        keys[start..end].iter_mut().for_each(|(_, ms)| *ms = 0.0);
        keys[start].1 = stall;
        start = end + chance.between(20.0, 200.0) as usize;
    }
    keys
}

fn script(chance: &mut Chance, pace: f64, noise: f64) -> KeyPresses {
    let press = |dir| (dir, pace * chance.between(1.0 - noise, 1.0 + noise));
    AROUND
        .into_iter()
        .cycle()
        .take(MAX_TIMED_MOVES)
        .map(press)
        .collect()
}

fn fast_script(chance: &mut Chance) -> KeyPresses {
    let pace = chance.between(0.0, 30.0);
    script(chance, pace, 0.5)
}

fn steady_script(chance: &mut Chance) -> KeyPresses {
    let pace = chance.between(30.0, 1000.0);
    script(chance, pace, 0.0)
}

fn disguised_script(chance: &mut Chance) -> KeyPresses {
    let pace = chance.between(150.0, 1000.0);
    script(chance, pace, 0.5)
}

/// The moves that a server records, after a link has delayed the keys. Half the clients send them
/// on a beat of 20 ms, as OpenSSH does, and a link adds up to 8 ms to each.
fn recorded(chance: &mut Chance, keys: KeyPresses) -> Vec<Move> {
    let mode = chance.pick(&[Mode::Classic, Mode::Five, Mode::Six, Mode::Step]);
    let mut game = chance.new_game(mode);
    let beat = chance.pick(&[0.001, 20.0]);
    let jitter = chance.between(0.0, 8.0);
    let mut moves = Vec::new();
    let mut typed_at = 0.0;
    let mut moved_at = 0.0f64;
    for (dir, ms) in keys {
        typed_at += ms;
        let arrived_at = (typed_at / beat).ceil() * beat + chance.between(0.0, jitter);
        if moves.len() < MAX_TIMED_MOVES && game.play(dir).is_some() {
            let after_ms = (arrived_at - moved_at).clamp(0.0, MAX_PAUSE as f64) as u32;
            moves.push(Move { dir, after_ms });
            moved_at = moved_at.max(arrived_at);
        }
    }
    moves
}

/// The percentage of games whose pace or rhythm is suspect.
fn percent_by_timing(label: &str, typist: Typist) -> f64 {
    let mut chance = Chance(ChaCha8Rng::seed_from_u64(2048));
    let games = std::iter::repeat_with(|| {
        let keys = typist(&mut chance);
        recorded(&mut chance, keys)
    });
    let games = games.filter(|moves| moves.len() >= MIN_TIMED_MOVES);
    let is_suspect = |moves: &Vec<Move>| {
        suspicion::pace(moves)
            .or(suspicion::rhythm(moves))
            .is_some()
    };
    let suspects = games.take(TIMED_GAMES).filter(is_suspect).count();
    println!("{label}: {suspects} of {TIMED_GAMES} suspected");
    100.0 * suspects as f64 / TIMED_GAMES as f64
}

/// How many games are suspect by their choices. `budget` is `None` for the coach's usual search.
fn count_by_choices(label: &str, budget: Option<Budget>, slips: f64) -> usize {
    let mut chance = Chance(ChaCha8Rng::seed_from_u64(2048));
    let mut coach = Coach::default();
    let is_suspect = |_: &usize| {
        let start = chance.new_game(Mode::Classic);
        let mut game = start;
        let mut moves = Moves::default();
        while game.moves() < SEARCHED_MOVES && !game.is_over() {
            let budget = budget.unwrap_or(Coach::usual_budget(game.mode(), game.board()));
            let legal = coach.estimate_with(game.mode(), game.board(), budget);
            let choice = if chance.happens(slips) {
                chance.pick(&legal)
            } else {
                legal[0]
            };
            game.play(choice.dir);
            let after_ms = chance.around(500.0, 0.5) as u32;
            moves.push(Move {
                dir: choice.dir,
                after_ms,
            });
        }
        let mut inspection = Inspection::new(Playback::new(start, moves), game.moves());
        let found = std::iter::repeat_with(|| inspection.step(&mut coach)).find_map(|found| found);
        matches!(found.unwrap()[..], [Suspicion::Agreement { .. }])
    };
    let suspects = (0..SEARCHED_GAMES).filter(is_suspect).count();
    println!("{label}: {suspects} of {SEARCHED_GAMES} suspected");
    suspects
}

#[test]
fn no_simulated_hand_is_suspected() {
    let hands: [(&str, Typist); 4] = [
        ("thinking", thinking),
        ("mashing", mashing),
        ("holding keys", holding),
        ("stalling link", stalling),
    ];
    for (label, hand) in hands {
        assert_eq!(percent_by_timing(label, hand), 0.0, "{label}");
    }
}

#[test]
fn scripts_are_found_by_their_timing_unless_they_disguise_it() {
    assert!(percent_by_timing("fast script", fast_script) >= 90.0);
    assert!(percent_by_timing("steady script", steady_script) >= 50.0);
    assert_eq!(percent_by_timing("disguised script", disguised_script), 0.0);
}

#[test]
fn copying_the_coach_is_found_at_a_persons_pace() {
    assert_eq!(
        count_by_choices("copies the coach", None, 0.0),
        SEARCHED_GAMES
    );
}

#[test]
fn a_strong_player_is_not_taken_for_the_coach() {
    assert_eq!(count_by_choices("strong player", Some(Budget(0)), 0.05), 0);
}
