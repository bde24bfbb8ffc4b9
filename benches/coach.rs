//! How well and how fast the coach plays, and how true its expected points are.
//!
//!     cargo bench --bench coach                    100 seeded classic games
//!     cargo bench --bench coach -- MODE [GAMES]    the same for any mode, and as many as that
//!     cargo bench --bench coach -- boards [GAMES]  play on from set boards, and from people's
//!     cargo bench --bench coach -- bots            rate the house bots

use std::collections::BTreeSet;
use std::ops::Range;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rustix::time::{ClockId, clock_gettime};
use ssh2048::game::{Board, Game, Mode, Seed};
use ssh2048::internals::{Coach, HouseBot, PackedBoard, PackedRules, Person, final_position};

/// Parts of a game, in hundredths of the mean number of moves.
const PHASES: [(&str, Range<usize>); 3] = [("early", 0..20), ("midway", 40..60), ("late", 80..100)];
/// Six large tiles in a snake, and in two kinds of block.
const FORMATIONS: [&str; 3] = [
    "16384,8192,4096,2048/0,0,512,1024/0,2,0,0/0,0,0,2",
    "16384,8192,4096,0/512,1024,2048,0/0,2,0,0/0,0,0,2",
    "16384,8192,4096,0/2048,1024,512,0/0,2,0,0/0,0,0,2",
];

fn main() {
    // `cargo test` passes no `--bench`, and gets each part at a tiny size.
    if !std::env::args().any(|word| word == "--bench") {
        measure(Mode::Three, 2);
        play_on(1, 3);
        return rate_house_bots(2);
    }
    let mut words = std::env::args().skip(1).filter(|word| word != "--bench");
    let first = words.next().unwrap_or("classic".into());
    if first == "bots" {
        return rate_house_bots(500);
    }
    let games = words.next().map_or(Ok(100), |word| word.parse());
    let games = games.expect("a number of games");
    match &*first {
        "boards" => play_on(games, u32::MAX),
        mode => measure(mode.parse().expect("a mode, `boards` or `bots`"), games),
    }
}

fn seed(number: u64) -> Seed {
    let mut seed = [0; 32];
    seed[..8].copy_from_slice(&number.to_le_bytes());
    Seed::from(seed)
}

fn new_game(mode: Mode, number: u64) -> Game {
    Game::new(mode, seed(number))
}

/// Counts how often the coach makes 32768 from each formation, and how often it clears a mess. No
/// game goes on for more than `most_moves`.
fn play_on(games: u64, most_moves: u32) {
    let mut coach = Coach::default();
    let mut count = |label: &str, start: &dyn Fn(u64) -> Board, is_done: fn(&Game) -> bool| {
        let succeeds = |&number: &u64| {
            let game = Game::from_board(Mode::Classic, seed(!number), start(number));
            let mut game = game.expect("the board is 4×4");
            while !is_done(&game)
                && game.moves() < most_moves
                && let Some(dir) = coach.best_move(Mode::Classic, game.board())
            {
                game.play(dir);
            }
            is_done(&game)
        };
        println!(
            "{label}: {} of {games}",
            (0..games).filter(succeeds).count()
        );
    };
    for board in FORMATIONS {
        let start = |_| board.parse().expect("the board is valid");
        count(&format!("32768 from {board}"), &start, |game| {
            game.board().max_tile() == 32_768
        });
    }
    count("100 moves from a person's mess", &mess, |game| {
        game.moves() >= 100
    });
}

/// Returns the board of a simulated person six moves before they lose.
fn mess(number: u64) -> Board {
    let mut random = ChaCha8Rng::seed_from_u64(number);
    let (person, rules) = (Person::careful(0.02), PackedRules::of(Mode::Classic));
    let mut game = new_game(Mode::Classic, number);
    let mut boards = Vec::new();
    while let Some((dir, _)) = person.choose(rules, PackedBoard::new(game.board()), &mut random) {
        boards.push(*game.board());
        game.play(dir);
    }
    boards[boards.len() - 6]
}

/// The score before a move, and the points that the coach then expected.
struct Forecast {
    score: u64,
    expected: Option<f32>,
}

struct PlayedGame {
    end: Game,
    forecasts: Vec<Forecast>,
}

fn play(coach: &mut Coach, mut game: Game) -> PlayedGame {
    let mut forecasts = Vec::new();
    while !game.is_over() {
        let best = coach.estimate(game.mode(), game.board())[0];
        forecasts.push(Forecast {
            score: game.score(),
            expected: best.expected,
        });
        game.play(best.dir).expect("the coach's moves are legal");
    }
    eprintln!(
        "{:>7} points, tile {}",
        game.score(),
        game.board().max_tile()
    );
    PlayedGame {
        end: game,
        forecasts,
    }
}

fn measure(mode: Mode, count: u64) {
    let mut coach = Coach::default();
    let games: Vec<_> = (0..count)
        .map(|number| play(&mut coach, new_game(mode, number)))
        .collect();
    let moves: usize = games.iter().map(|game| game.forecasts.len()).sum();
    // Time on the core, so that other programs do not count.
    let cpu = clock_gettime(ClockId::ThreadCPUTime);
    let millis = cpu.tv_sec as f64 * 1e3 + cpu.tv_nsec as f64 / 1e6;
    let scores: Vec<_> = games.iter().map(|game| game.end.score() as f64).collect();
    let mean_score = mean(scores.iter().copied());
    let variance = mean(scores.iter().map(|score| (score - mean_score).powi(2)));
    let error = (variance / count as f64).sqrt();
    println!("games of {mode:<7} {count}");
    println!("mean score       {mean_score:.0}, with a standard error of {error:.0}");
    println!("time per move    {:.2} ms", millis / moves as f64);
    let largest = || games.iter().map(|game| game.end.board().max_tile());
    for tile in BTreeSet::from_iter(largest()) {
        let reached = largest().filter(|&largest| largest >= tile).count();
        println!("reached {tile:<8} {reached}");
    }
    let mean_moves = moves / games.len();
    for (name, hundredths) in PHASES {
        let moves = mean_moves * hundredths.start / 100..mean_moves * hundredths.end / 100;
        compare_forecasts(name, &games, moves);
    }
}

/// Prints the mean of what was expected at these moves, beside the mean of what then came.
fn compare_forecasts(name: &str, games: &[PlayedGame], moves: Range<usize>) {
    let mut pairs = Vec::new();
    for game in games {
        for forecast in game.forecasts.iter().take(moves.end).skip(moves.start) {
            let came = (game.end.score() - forecast.score) as f64;
            pairs.extend(
                forecast
                    .expected
                    .map(|expected| (f64::from(expected), came)),
            );
        }
    }
    if pairs.is_empty() {
        return;
    }
    let expected = mean(pairs.iter().map(|pair| pair.0));
    let came = mean(pairs.iter().map(|pair| pair.1));
    let percent = 100.0 * (expected / came - 1.0);
    println!("{name:<7}moves {moves:?}: expected {expected:.0}, got {came:.0} ({percent:+.1}%)");
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// Every bot races every other on each seed. `Steady` is set at 1500, where new players start.
fn rate_house_bots(seeds: u64) {
    let mut coach = Coach::default();
    let mut runs_of = |bot| -> Vec<Game> {
        let run = |number| final_position(&mut coach, bot, new_game(Mode::Classic, number));
        (0..seeds).map(run).collect()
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
        let score = games.iter().map(Game::score).sum::<u64>() / seeds;
        let moves = games
            .iter()
            .map(|game| u64::from(game.moves()))
            .sum::<u64>()
            / seeds;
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
