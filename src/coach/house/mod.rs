//! How the house bots play. They differ in pace, in how far they look, and in how often they slip.

mod original;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::engine::Coach;
use super::search::Budget;
use crate::game::Game;
use crate::game::moves::{Move, Moves};
use crate::game::playback::Playback;
use crate::model::house_bot::{HouseBot, HouseRun};
use crate::model::race::RACE_LENGTH;

/// Keeps a bot's dice apart from the tiles, which are stream 0 of the same seed.
const FIRST_STREAM: u64 = 1;

struct PlayingStyle {
    /// The mean time for a move.
    pace_ms: u32,
    budget: Budget,
    /// Of a thousand moves, this many are made at random.
    slips: u32,
}

fn style_of(bot: HouseBot) -> PlayingStyle {
    let (pace_ms, budget, slips) = match bot {
        HouseBot::Novice => (1050, 0, 320),
        HouseBot::Casual => (840, 0, 170),
        HouseBot::Steady => (660, 0, 80),
        HouseBot::Skilled => (510, 500, 40),
        HouseBot::Expert => (395, 2000, 10),
        HouseBot::Master => (295, 2000, 0),
        HouseBot::Elite => (215, 3000, 0),
    };
    PlayingStyle {
        pace_ms,
        budget: Budget(budget),
        slips,
    }
}

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, limit: u32) -> u32 {
        self.0.next_u32() % limit.max(1)
    }

    /// Up to `percent` more or less than `mean`.
    fn around(&mut self, mean: u32, percent: u32) -> u32 {
        mean * (100 - percent + self.below(2 * percent + 1)) / 100
    }
}

/// A bot's whole run. It sees the board as a player would, and never the tiles to come.
pub(crate) fn run(coach: &mut Coach, bot: HouseBot, mut game: Game) -> Moves {
    let style = style_of(bot);
    let mut dice = Dice(ChaCha8Rng::from_seed(*game.seed().bytes()));
    dice.0.set_stream(FIRST_STREAM + bot as u64);
    // A bot has good and bad days, so that it sometimes beats the next one up.
    let pace_ms = dice.around(style.pace_ms, 25);
    let mut moves = Moves::default();
    let mut clock = 0;
    loop {
        let legal = coach.estimate_with(game.mode(), game.board(), style.budget);
        let is_slip = dice.below(1000) < style.slips;
        let choice = if is_slip {
            dice.below(legal.len() as u32)
        } else {
            0
        };
        let after_ms = dice.around(pace_ms, 50);
        clock += i64::from(after_ms);
        let Some(chosen) = legal.get(choice as usize).filter(|_| clock < RACE_LENGTH) else {
            return moves;
        };
        game.play(chosen.dir);
        moves.push(Move {
            dir: chosen.dir,
            after_ms,
        });
    }
}

/// Where a bot's run from this start ends.
pub fn final_position(coach: &mut Coach, bot: HouseBot, start: Game) -> Game {
    let mut playback = Playback::new(start, run(coach, bot, start));
    playback.seek(u32::MAX);
    *playback.game()
}

pub(crate) fn playback(run: &HouseRun, start: Game) -> Playback {
    match run {
        HouseRun::Recorded { moves, .. } => Playback::new(start, Moves::clone(moves)),
        HouseRun::Original => Playback::new(start, original::run(start)),
    }
}
