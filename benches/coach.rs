//! How well and how fast the coach plays.
//!
//!     cargo bench --bench coach               100 seeded classic games
//!     cargo bench --bench coach -- GAMES      as many as that
//!     cargo bench --bench coach -- tune       search for better weights
//!     cargo bench --bench coach -- bots       rate the house bots

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustix::time::{ClockId, clock_gettime};
use ssh2048::game::{Game, Mode, Seed};
use ssh2048::internals::{Budget, Coach, HouseBot, Weights, final_position};

fn main() {
    match std::env::args()
        .skip(1)
        .find(|word| word != "--bench")
        .as_deref()
    {
        Some("tune") => tune(),
        Some("bots") => rate_house_bots(),
        Some(games) => measure(games.parse().expect("a number of games, `tune` or `bots`")),
        None => measure(100),
    }
}

fn new_game(number: u64) -> Game {
    let mut seed = [0; 32];
    seed[..8].copy_from_slice(&number.to_le_bytes());
    Game::new(Mode::Classic, Seed::from(seed))
}

fn play(coach: &mut Coach, number: u64, budget: Budget) -> Game {
    let mut game = new_game(number);
    while let Some(dir) = coach.best_move(game.mode(), game.board(), budget) {
        game.play(dir).expect("the coach's moves are legal");
    }
    game
}

fn measure(count: u64) {
    let mut coach = Coach::default();
    let mut games = Vec::new();
    for number in 0..count {
        let game = play(&mut coach, number, Budget::STANDARD);
        eprintln!(
            "{:>7} points, tile {}",
            game.score(),
            game.board().max_tile()
        );
        games.push(game);
    }
    let moves: u32 = games.iter().map(Game::moves).sum();
    // Time on the core, so that other programs do not count.
    let cpu = clock_gettime(ClockId::ThreadCPUTime);
    let millis = cpu.tv_sec as f64 * 1e3 + cpu.tv_nsec as f64 / 1e6;
    println!("games          {count}");
    println!(
        "mean score     {}",
        games.iter().map(Game::score).sum::<u64>() / count
    );
    println!("time per move  {:.2} ms", millis / f64::from(moves));
    for tile in [2048, 4096, 8192, 16384, 32768] {
        let reached = games
            .iter()
            .filter(|game| game.board().max_tile() >= tile)
            .count();
        println!("reached {tile:<6} {reached}");
    }
}

/// An evolution strategy over shallow searches, on seeds that `measure` does not use.
fn tune() {
    const CANDIDATES: usize = 24;
    const KEPT: usize = 6;
    const GAMES: u64 = 40;
    const SHALLOW: Budget = Budget(3_000);
    // Powers change a score far more than factors do.
    const SPREAD: [f32; 9] = [0.7, 0.7, 0.6, 0.08, 0.6, 0.08, 0.9, 1.0, 0.15];

    let mut random = ChaCha8Rng::seed_from_u64(2048);
    let mut centre = Weights::TUNED;
    for generation in 1..=30 {
        let reach = 0.96f32.powi(generation as i32);
        let mut trials: Vec<(u64, Weights)> = (0..CANDIDATES)
            .map(|_| {
                let weights = Weights(std::array::from_fn(|at| {
                    centre.0[at] * (reach * SPREAD[at] * random.random_range(-1.0..1.0)).exp()
                }));
                let mut coach = Coach::with_weights(weights);
                let scores =
                    (0..GAMES).map(|n| play(&mut coach, generation << 32 | n, SHALLOW).score());
                (scores.sum::<u64>() / GAMES, weights)
            })
            .collect();
        trials.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
        centre = Weights(std::array::from_fn(|at| {
            let logs = trials[..KEPT].iter().map(|(_, weights)| weights.0[at].ln());
            (logs.sum::<f32>() / KEPT as f32).exp()
        }));
        println!("median score {:>6}  {centre:.2?}", trials[CANDIDATES / 2].0);
    }
}

/// Every bot races every other on each seed. `Steady` is set at 1500, where new players start.
fn rate_house_bots() {
    const SEEDS: u64 = 2000;
    let mut coach = Coach::default();
    let mut runs_of = |bot| -> Vec<Game> {
        let run = |number| final_position(&mut coach, bot, new_game(number));
        (0..SEEDS).map(run).collect()
    };
    let runs = HouseBot::ALL.map(&mut runs_of);
    let ratings = fit_ratings(&runs);
    let steady = HouseBot::ALL
        .iter()
        .position(|&bot| bot == HouseBot::Steady);
    let shift = 1500.0 - ratings[steady.expect("it is one of all")];
    println!(
        "| bot | rating found | rating used | mean score | mean moves |\n|---|---|---|---|---|"
    );
    for ((bot, games), rating) in HouseBot::ALL.iter().zip(&runs).zip(ratings) {
        let score = games.iter().map(Game::score).sum::<u64>() / SEEDS;
        let moves = games
            .iter()
            .map(|game| u64::from(game.moves()))
            .sum::<u64>()
            / SEEDS;
        let found = rating + shift;
        println!(
            "| {bot:?} | {found:.0} | {} | {score} | {moves} |",
            bot.rating()
        );
    }
}

/// The ratings at which each bot is expected to win as many races as it did.
fn fit_ratings(runs: &[Vec<Game>]) -> Vec<f64> {
    let share_won = |own: &[Game], other: &[Game]| {
        let points = own.iter().zip(other).map(|(own, other)| {
            let order = own.score().cmp(&other.score());
            0.5 + 0.5 * f64::from(order as i8)
        });
        points.sum::<f64>() / own.len() as f64
    };
    let total_won = |own: &Vec<Game>| runs.iter().map(|other| share_won(own, other)).sum();
    let won: Vec<f64> = runs.iter().map(total_won).collect();
    let mut ratings = vec![0.0; runs.len()];
    for _ in 0..100_000 {
        for (bot, won) in won.iter().enumerate() {
            let chance = |other: &f64| 1.0 / (1.0 + 10f64.powf((other - ratings[bot]) / 400.0));
            let expected: f64 = ratings.iter().map(chance).sum();
            ratings[bot] += 100.0 * (won - expected);
        }
    }
    ratings
}
