//! How the house bots play. They differ in pace, in how far they look, and in how often they slip.

mod original;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::Coach;
use super::search::Budget;
use crate::game::Game;
use crate::game::play::{Move, Moves};
use crate::game::playback::Playback;
use crate::model::races::{HouseBot, HouseRun, RaceFormat};

/// A bot's dice start at this stream of the seed, since the tiles are stream 0.
const FIRST_STREAM: u64 = 1;

/// With this few empty cells, any bot takes care, as a player does. One that blocked early would
/// give away a race whatever its rating.
const CROWDED: usize = 4;
const CAREFUL: Budget = Budget(2000);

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
        HouseBot::Casual => (868, 0, 170),
        HouseBot::Steady => (693, 0, 80),
        HouseBot::Skilled => (524, 500, 40),
        HouseBot::Expert => (402, 2000, 10),
        HouseBot::Master => (297, 2000, 0),
        HouseBot::Elite => (212, 3000, 0),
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

    /// Returns a number up to `percent` more or less than `mean`.
    fn around(&mut self, mean: u32, percent: u32) -> u32 {
        mean * (100 - percent + self.below(2 * percent + 1)) / 100
    }
}

/// Plays a bot's whole run. The bot sees the board as a player would, and never the tiles to come.
pub(crate) fn run(coach: &mut Coach, bot: HouseBot, mut game: Game) -> Moves {
    let style = style_of(bot);
    let mut dice = Dice(ChaCha8Rng::from_seed(*game.seed().bytes()));
    dice.0.set_stream(FIRST_STREAM + bot as u64);
    // A bot has good and bad days, so that it sometimes beats the next one up.
    let pace_ms = dice.around(style.pace_ms, 25);
    let mut moves = Moves::default();
    let mut clock = 0;
    loop {
        let is_crowded = game.board().empty_cells().count() <= CROWDED;
        let budget = match is_crowded {
            true => Budget(style.budget.0.max(CAREFUL.0)),
            false => style.budget,
        };
        let legal = coach.estimate_with(game.mode(), game.board(), budget);
        let is_slip = !is_crowded && dice.below(1000) < style.slips;
        let choice = if is_slip {
            dice.below(legal.len() as u32)
        } else {
            0
        };
        let after_ms = dice.around(pace_ms, 50);
        clock += i64::from(after_ms);
        let Some(chosen) = legal
            .get(choice as usize)
            .filter(|_| clock < RaceFormat::STANDARD.length())
        else {
            return moves;
        };
        game.play(chosen.dir);
        moves.push(Move {
            dir: chosen.dir,
            after_ms,
        });
    }
}

/// Returns where a bot's run from this start ends.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Mode, Seed};

    #[test]
    fn the_bots_that_slip_most_are_not_blocked_early() {
        let mut coach = Coach::default();
        for bot in [HouseBot::Novice, HouseBot::Casual, HouseBot::Steady] {
            for seed in 0..20 {
                let start = Game::new(Mode::Classic, Seed::from([seed; 32]));
                let end = final_position(&mut coach, bot, start);
                assert!(!end.is_over(), "{bot:?} on seed {seed}: {}", end.score());
            }
        }
    }
}
