//! A site that has been played on for a year. Its rows are drawn afresh for each run, so that nothing can be
//! tuned to them.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use ssh2048::game::{Direction, Game, Mode, Seed};

use crate::client::credential_rows;
use crate::database::{Backend, Database};
use crate::scale::is_trial;
use crate::scenarios::build_to_measure;

/// The stored games are copies of this many real ones, so all of them replay.
const TEMPLATES: usize = 200;
/// The templates from this number on are still in progress.
const FIRST_OPEN: usize = 190;
/// The templates below this number are classic.
const CLASSIC: usize = 140;
/// The clients with these numbers are old players. Client 0 is `old1`, who has the most games.
pub const OLD_CLIENTS: usize = 20;
const DAY_MS: i64 = 86_400_000;
const PRIME: i64 = 1_000_003;

/// Returns a real game as a row of SQL. Its moves prefer a corner, as people's do.
fn template(number: usize, random: &mut StdRng) -> String {
    use Direction::{Down, Left, Right, Up};
    let mode = match number {
        CLASSIC..FIRST_OPEN => *[Mode::Three, Mode::Retro, Mode::Step]
            .choose(random)
            .expect("a mode"),
        _ => Mode::Classic,
    };
    let seed: [u8; 32] = random.random();
    let mut game = Game::new(mode, Seed::from(seed));
    let mut record = Vec::new();
    while !(game.is_over() || number >= FIRST_OPEN && game.moves() == 30) {
        let order = if random.random() {
            [Left, Down, Right, Up]
        } else {
            [Down, Left, Right, Up]
        };
        let dir = order
            .into_iter()
            .find(|&dir| game.play(dir).is_some())
            .expect("a legal move");
        // 500 ms and the direction, as `docs/storage.md` lays them out.
        record.extend([0xd0 | dir as u8, 0x0f]);
    }
    let [seed, board, record] =
        [&seed[..], &Vec::from(*game.board()), &record].map(base16ct::lower::encode_string);
    let (score, moves) = (game.score(), game.moves());
    format!(
        "({number}, '{mode}', unhex('{seed}'), {score}, {moves}, unhex('{board}'), unhex('{record}'))"
    )
}

/// Returns SQL for a number below `limit` that follows from `n`, and looks random.
fn any_below(limit: usize, random: &mut StdRng) -> String {
    let [first, second] = [(); 2].map(|()| random.random_range(1000..PRIME));
    format!("(n * {first} % {PRIME} * (n % 977 + {second}) % {PRIME} % {limit})")
}

/// Returns SQL for a player. A few have thousands of games, and most have a handful.
fn any_player(players: usize, random: &mut StdRng) -> String {
    let share = any_below(PRIME as usize, random);
    format!("(1 + {share} * {share} / {PRIME} * {share} / {PRIME} * {players} / {PRIME})")
}

/// Makes a site with about this many games: solo games, dailies, races and bots' games. The first nine are
/// solo games of `old2`'s. For each 100 games, the room `league` has had a race of twelve.
pub async fn site_with(games: usize, backend: Backend) -> Database {
    let mut database = Database::with_tables(backend, build_to_measure()).await;
    let [players, races, few] = [10, 20, 200].map(|share| (games / share).max(2 * OLD_CLIENTS));
    // A trial must do the same each time.
    let random = &mut StdRng::seed_from_u64(if is_trial() { 0 } else { rand::random() });
    let now = jiff::Timestamp::now().as_millisecond();
    let templates = Vec::from_iter((0..TEMPLATES).map(|number| template(number, random))).join(",");
    let keys = credential_rows(OLD_CLIENTS, |client| client + 1);
    let [player, rival, friend] = [(); 3].map(|()| any_player(players, random));
    let [kind, any_template, classic, rating, ms, age] =
        [18, FIRST_OPEN, CLASSIC, 1_000_000, 600_000, PRIME as usize]
            .map(|limit| any_below(limit, random));
    let at = format!("({now} - {DAY_MS} - {age} * 31000)");
    let others = games.saturating_sub(2 * races + players / 10).max(10);
    let script = format!(
        "CREATE TEMP TABLE templates AS SELECT column1 AS number, column2 AS mode, column3 AS seed, column4 AS score,
             column5 AS moves, column6 AS board, column7 AS record FROM (VALUES {templates}) AS rows;
         CREATE TEMP TABLE plans AS
             SELECT n AS id, CASE WHEN n < 10 THEN 2 ELSE {player} END AS player, {at} AS at,
                 CASE WHEN n < 10 OR {kind} > 3 THEN 'solo' WHEN {kind} = 0 THEN 'bot' ELSE 'daily' END AS kind,
                 CASE WHEN n < 10 OR {kind} IN (1, 2, 3) THEN {classic} ELSE {any_template} END AS number
             FROM numbers({others});
         INSERT INTO plans SELECT 2000000 + n, 10 * n - 9, {at}, 'solo', {FIRST_OPEN} + n % 10 FROM numbers({open});
         INSERT INTO plans SELECT 4000000 + 2 * n, {player}, {at}, 'race', {classic} FROM numbers({races});
         INSERT INTO plans SELECT 4000001 + 2 * n, 1 + ({player} + {rival} % ({players} - 1)) % {players}, {at}, 'race', {classic}
             FROM numbers({races});

         INSERT INTO players SELECT n, 'old' || n, 'old' || n, replace('old' || n, '1', 'l'), 0, 0, '{{}}', 0, {at} FROM numbers({players});
         INSERT INTO credentials SELECT CASE WHEN id % 3 = 0 THEN 'pass:' ELSE 'SHA256:' END || id, id, 0 FROM players WHERE id > {OLD_CLIENTS};
         INSERT INTO credentials VALUES {keys};
         INSERT INTO games SELECT id, player, kind,
                 CASE kind WHEN 'daily' THEN at / {DAY_MS} WHEN 'race' THEN (id - 4000000) / 2 ELSE 0 END,
                 mode, 1, seed, 0, at, 0, 0, CASE WHEN number < {FIRST_OPEN} THEN 1 ELSE 0 END, score, moves, board,
                 at + 500 * moves, 500 * moves, 0, length(record), unhex('')
             FROM plans JOIN templates USING (number) WHERE true ON CONFLICT DO NOTHING;
         INSERT INTO pieces SELECT id, 0, record FROM games JOIN plans USING (id) JOIN templates USING (number);
         INSERT INTO fastest SELECT player, mode, exponent, 20000 + MIN(id) * 7919 % 600000, MIN(id)
             FROM games, (SELECT 7 AS exponent UNION SELECT 8 UNION SELECT 9) AS tiles
             WHERE kind = 'solo' GROUP BY player, mode, exponent;

         INSERT INTO races (id, room, open, seed, starts_at, expected, rated, settled)
             SELECT event, CASE WHEN event % 4 = 0 THEN 'room' || (event % 50) ELSE '' END, 0, seed, started_at, 0,
                 CASE WHEN event % 4 = 0 THEN 0 ELSE 1 END, 1 FROM games WHERE kind = 'race' AND id % 2 = 0;
         INSERT INTO entrants (race, player, lane, server, ready) SELECT event, player, id % 2, 0, 1 FROM games WHERE kind = 'race';
         INSERT INTO results SELECT event, player, started_at, id, 1 + id % 2, score, 1500000, 1490000 + id % 20000, 60000,
             2, 0, 100 - id % 2 * 90, '', 0 FROM games WHERE kind = 'race';
         INSERT INTO ratings SELECT n, 1000000 + {rating}, 60000, 60000000, 20, {now}
             FROM (SELECT DISTINCT player AS n FROM results) AS racers;
         INSERT INTO races (id, room, open, seed, starts_at, expected, settled)
             SELECT 8000000 + n, 'league', 0, seed, {at}, 0, 1 FROM numbers({league}), templates WHERE number = 0;
         INSERT INTO results SELECT id, 1 + (id * 7 + 3 * n) % 40, starts_at, 0, n, 4 + id * 7919 % 5000, 0, 0, 0,
             12, 0, 108 - 8 * n, room, 0 FROM races, numbers(12) WHERE room = 'league';

         INSERT INTO follows SELECT {player}, {friend}, '' FROM numbers({follows}) WHERE {player} <> {friend} AND {friend} NOT BETWEEN 31 AND 39 ON CONFLICT DO NOTHING;
         INSERT INTO former_names SELECT {player}, 'was' || n, {at}, 'was' || n, 'was' || n FROM numbers({few});
         INSERT INTO last_addresses SELECT n, '198.18.' || (n / 256 % 256) || '.' || (n % 256), {now} - {ms} FROM numbers({open});
         INSERT INTO bans SELECT '198.19.' || (n / 256) || '.' || (n % 256) || '/32', 0, 'spam' FROM numbers({few});
         INSERT INTO members SELECT 'SHA256:' || (3 * n + 40), 0, '', {at}, 0 FROM numbers({few});
         INSERT INTO admin_log SELECT n, {at}, 'boss', '', 'kick', 'old' || {player}, '', {player}, '' FROM numbers({few})",
        league = (games / 100).max(1),
        open = players / 10,
        follows = players / 20,
    );
    database.fill(&script).await;
    database.tidy().await;
    database
}
