//! Plays games with the coach, and compares the search's figures with the points that then came.

use ssh2048::game::{Game, Mode, Seed};
use ssh2048::internals::{CalibrationRow, Coach, calibration_index};

/// A row that fewer games reach says too little, and repeats the row before it.
pub const MIN_GAMES: u32 = 10;

#[derive(Clone, Copy, Default)]
struct Totals {
    games: u32,
    positions: f64,
    searched: f64,
    scored: f64,
}

/// A position of a game, as far as calibration needs it.
struct Sample {
    progress: usize,
    searched: f32,
    score: u64,
}

/// A row for each amount of progress, from none.
pub fn measure(mode: Mode, games: u32) -> Vec<CalibrationRow> {
    let mut coach = Coach::default();
    let mut totals = Vec::new();
    for number in 0..games {
        let (samples, score) = play(&mut coach, mode, number.into());
        println!("game {} of {games}: {score}", number + 1);
        for alike in samples.chunk_by(|a, b| a.progress == b.progress) {
            let progress = alike[0].progress;
            totals.resize(totals.len().max(progress + 1), Totals::default());
            totals[progress].add(alike, score);
        }
    }
    while totals.pop_if(|last| last.games < MIN_GAMES).is_some() {}
    let mut rows: Vec<CalibrationRow> = Vec::new();
    for row in totals {
        let previous = rows.last().copied().filter(|_| row.games < MIN_GAMES);
        rows.push(previous.unwrap_or(row.means()));
    }
    rows
}

impl Totals {
    fn add(&mut self, samples: &[Sample], final_score: u64) {
        self.games += 1;
        for sample in samples {
            self.positions += 1.0;
            self.searched += f64::from(sample.searched);
            self.scored += (final_score - sample.score) as f64;
        }
    }

    fn means(self) -> CalibrationRow {
        CalibrationRow {
            searched: (self.searched / self.positions) as f32,
            scored: (self.scored / self.positions) as f32,
        }
    }
}

/// Returns the positions of a game, and its final score.
fn play(coach: &mut Coach, mode: Mode, number: u64) -> (Vec<Sample>, u64) {
    // The benchmark's seeds end in zeros, so it never plays these games.
    let mut seed = [0xca; 32];
    seed[..8].copy_from_slice(&number.to_le_bytes());
    let mut game = Game::new(mode, Seed::from(seed));
    let mut samples = Vec::new();
    while let Some(&best) = coach.estimate(mode, game.board()).first() {
        samples.push(Sample {
            progress: calibration_index(mode, game.board()),
            searched: best.searched,
            score: game.score(),
        });
        game.play(best.dir);
    }
    (samples, game.score())
}

/// A row to a line.
pub fn to_json(rows: &[CalibrationRow]) -> String {
    let line = |&CalibrationRow { searched, scored }: &CalibrationRow| {
        format!(r#"  {{"searched": {searched:.4}, "scored": {scored:.0}}}"#)
    };
    let lines: Vec<_> = rows.iter().map(line).collect();
    format!("[\n{}\n]\n", lines.join(",\n"))
}
