//! Three servers on a real PostgreSQL, stepped by a seed through saves, hand-overs and failures.
//!
//! No worker runs and no bus: each step does what one of them would. After every step, each stored
//! game must still have all the moves that it had before. A seed decides all but how far a save
//! gets before it is broken off, and the order of what happens at once, so a failure prints its steps.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;

use futures_util::future::join_all;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::play::{self, GameLease, saving};
use super::site::peers;
use super::tests::{log_in, make_move, start_on};
use super::{PlayerSession, Services, accounts};
use crate::cluster::{self, PeerRequest, Replica};
use crate::config::Database;
use crate::game::Mode;
use crate::model::id::{GameId, IdMap};
use crate::model::play::GameSlot;
use crate::model::site::ServerLease;
use crate::store::backup::verify;
use crate::store::tests::{OutsideConnection, new_postgres};

const SEEDS: u64 = 12;
const STEPS: usize = 200;
const SERVERS: usize = 3;
const PLAYERS: [&str; 2] = ["ada", "bob"];
/// Its games are long, and so are saved in many pieces.
const MODE: Mode = Mode::Six;
/// What a standby would have. Parents come first.
const TABLES: [&str; 5] = ["games", "pieces", "progress", "servers", "events"];

/// The stored moves of every game that has any.
type StoredMoves = IdMap<GameId, Vec<u8>>;

/// A player at a board. The lease is dropped before its session.
struct Seat {
    lease: GameLease,
    _session: PlayerSession,
}

impl Seat {
    async fn take(services: &Arc<Services>, player: usize) -> super::Result<Seat> {
        let session = log_in(services, PLAYERS[player]).await;
        let lease = play::open_solo(&session, Some(MODE)).await?;
        Ok(Seat {
            lease,
            _session: session,
        })
    }
}

struct SimulatedServer {
    services: Arc<Services>,
    seats: [Option<Seat>; PLAYERS.len()],
}

/// How often the steps that the checks are for have happened.
#[derive(Debug, Default)]
struct Coverage {
    handovers: usize,
    games_taken: usize,
    moves_rolled_back: usize,
    claims_in_batches: usize,
}

struct Simulation {
    random: ChaCha8Rng,
    database: Database,
    outside: OutsideConnection,
    servers: Vec<SimulatedServer>,
    stored: StoredMoves,
    /// What was stored when the standby last caught up.
    standby: Option<StoredMoves>,
    steps: Vec<String>,
    coverage: Coverage,
}

fn play_on(lease: &mut GameLease, moves: usize) {
    for _ in 0..moves {
        if lease.summary().ended {
            lease.restart().unwrap();
        }
        make_move(lease).unwrap();
    }
}

impl SimulatedServer {
    async fn start(database: &Database) -> SimulatedServer {
        SimulatedServer {
            services: start_on(database).await,
            seats: Default::default(),
        }
    }

    fn held(&mut self, player: usize) -> Option<&mut GameLease> {
        let seat = self.seats[player].as_mut()?;
        Some(&mut seat.lease).filter(|lease| !lease.is_taken())
    }

    /// What its workers do within two seconds: renew the lease, read the events, and save.
    async fn catch_up(&self) {
        let services = &*self.services;
        services.begin().await.unwrap().commit().await.unwrap();
        cluster::sync(&services.cluster, services).await.unwrap();
        saving::save_all(services).await.unwrap();
    }
}

impl Simulation {
    async fn start(seed: u64) -> Simulation {
        let database = new_postgres().await;
        let mut servers = vec![SimulatedServer::start(&database).await];
        for name in PLAYERS {
            let session = log_in(&servers[0].services, name).await;
            accounts::set_private(&session, false).await.unwrap();
        }
        for _ in 1..SERVERS {
            servers.push(SimulatedServer::start(&database).await);
        }
        Simulation {
            random: ChaCha8Rng::seed_from_u64(seed),
            outside: OutsideConnection::to(&database).await,
            database,
            servers,
            stored: StoredMoves::default(),
            standby: None,
            steps: vec![format!("seed {seed}")],
            coverage: Coverage::default(),
        }
    }

    async fn step(&mut self) {
        let at = self.random.random_range(0..SERVERS);
        let player = self.random.random_range(0..PLAYERS.len());
        let choice = self.random.random_range(0..100);
        self.steps.push(format!("{choice} on {at} by {player}"));
        let services = &self.servers[at].services.clone();
        match choice {
            0..30 => self.make_moves(player),
            30..48 => saving::save_all(services).await.unwrap(),
            48..56 => self.break_off_a_save(services).await,
            56..66 => self.hand_over(at, player).await,
            66..71 => self.take_without_asking(at, player).await,
            71..74 => self.take_all_at_once().await,
            74..78 => self.servers[at].seats[player] = None,
            78..80 => drop(self.servers[at].held(player).map(GameLease::restart)),
            80..85 => cluster::sync(&services.cluster, &**services).await.unwrap(),
            85..88 => saving::close_abandoned_games(services).await.unwrap(),
            88..90 => self.servers[at] = SimulatedServer::start(&self.database).await,
            90..95 => self.copy_or_fail_over().await,
            _ => self.check_owners().await,
        }
        self.check_no_saved_move_is_lost().await;
    }

    /// On every server that believes that it has the player's game.
    fn make_moves(&mut self, player: usize) {
        for server in &mut self.servers {
            let count = [1, 5, 90, 700][self.random.random_range(0..7) / 2];
            if let Some(lease) = server.held(player) {
                play_on(lease, count);
            }
        }
    }

    /// Drops a save after some of its statements, which may include its commit.
    async fn break_off_a_save(&mut self, services: &Services) {
        let mut polls_left = self.random.random_range(1..14);
        let mut saving = pin!(saving::save_all(services));
        poll_fn(|cx| {
            polls_left -= 1;
            match saving.as_mut().poll(cx) {
                Poll::Pending if polls_left > 0 => Poll::Pending,
                _ => Poll::Ready(()),
            }
        })
        .await;
    }

    /// Every other server does as it is asked, so the new owner must get the last position.
    async fn hand_over(&mut self, to: usize, player: usize) {
        self.check_owners().await;
        let mut positions = Vec::new();
        for server in &mut self.servers {
            let Some(lease) = server.held(player) else {
                continue;
            };
            play_on(lease, 1);
            let summary = *lease.summary();
            positions.extend(Some(summary).filter(|_| !summary.ended));
            let request = PeerRequest::Release {
                player: summary.player,
                slot: GameSlot::solo(MODE),
            };
            peers::reply_to(&server.services, request).await.unwrap();
        }
        self.take_without_asking(to, player).await;
        if let [position] = positions[..] {
            let taken = *self.servers[to].held(player).unwrap().summary();
            let is_other_game = taken.id != position.id && self.has_failed_over();
            assert!(
                taken.game == position.game || is_other_game,
                "{:?}",
                self.steps
            );
            self.coverage.handovers += 1;
        }
    }

    /// A failover can bring back a game that its player had since given up for another.
    fn has_failed_over(&self) -> bool {
        self.steps.iter().any(|step| step == "failover")
    }

    async fn take_without_asking(&mut self, at: usize, player: usize) {
        self.expire_leases(at).await;
        let server = &mut self.servers[at];
        server.seats[player] = Some(Seat::take(&server.services, player).await.unwrap());
    }

    /// Has the other servers seem frozen or cut off to this one, so that their leases have run out.
    async fn expire_leases(&self, at: usize) {
        let expire = "UPDATE servers SET lease_until = 1";
        self.outside.execute(expire).await;
        let services = &self.servers[at].services;
        let servers = services
            .store
            .read()
            .await
            .unwrap()
            .servers()
            .await
            .unwrap();
        let gone = |state: &crate::store::ServerState| (state.server, ServerLease::GivenUp);
        services.mark_synced(&Vec::from_iter(servers.iter().map(gone)));
    }

    /// Has one server claim all the games in one batch, while every server saves. A claim is refused if
    /// such a save has just ended its game.
    async fn take_all_at_once(&mut self) {
        let at = self.random.random_range(0..SERVERS);
        self.expire_leases(at).await;
        let services = &self.servers[at].services;
        let taking = join_all((0..PLAYERS.len()).map(|player| Seat::take(services, player)));
        let saving = self
            .servers
            .iter()
            .map(|server| saving::save_all(&server.services));
        let (seats, _) = tokio::join!(taking, join_all(saving));
        for (seat, taken) in self.servers[at].seats.iter_mut().zip(seats) {
            self.coverage.claims_in_batches += usize::from(taken.is_ok());
            *seat = taken.ok();
        }
    }

    async fn copy_or_fail_over(&mut self) {
        self.wait_for_broken_off_saves().await;
        let Some(on_standby) = self.standby.take() else {
            let copy = TABLES.map(|table| format!("CREATE TABLE old_{table} AS TABLE {table};"));
            self.outside.execute(&copy.concat()).await;
            self.standby = Some(self.read_moves().await);
            return;
        };
        let restore = TABLES.map(|table| {
            format!("DELETE FROM {table}; INSERT INTO {table} TABLE old_{table}; DROP TABLE old_{table};")
        });
        self.outside.execute(&restore.concat()).await;
        self.coverage.moves_rolled_back += usize::from(on_standby != self.stored);
        self.stored = on_standby;
        self.steps.push("failover".into());
    }

    /// Every transaction holds its server's row until it ends.
    async fn wait_for_broken_off_saves(&self) {
        let lock = "SELECT FROM servers FOR UPDATE";
        self.outside.execute(lock).await;
    }

    /// Once all have saved, a game is held on one server at most, and is stored as it stands there.
    async fn check_owners(&mut self) {
        let mut held = Vec::new();
        for server in &mut self.servers {
            let held_before = (0..PLAYERS.len())
                .filter(|&it| server.held(it).is_some())
                .count();
            server.catch_up().await;
            let summaries = (0..PLAYERS.len()).filter_map(|it| Some(*server.held(it)?.summary()));
            let summaries: Vec<_> = summaries.collect();
            self.coverage.games_taken += held_before - summaries.len();
            held.extend(summaries);
        }
        let mut sql = self.servers[0].services.store.read().await.unwrap();
        for (index, summary) in held.iter().enumerate() {
            let has_other_owner = held[..index].iter().any(|other| other.id == summary.id);
            assert!(!has_other_owner, "{:?}", self.steps);
            let stored = sql.game(summary.id).await.unwrap().unwrap();
            assert_eq!(stored.record.game, summary.game, "{:?}", self.steps);
        }
    }

    async fn read_moves(&self) -> StoredMoves {
        let mut sql = self.servers[0].services.store.snapshot().await.unwrap();
        let mut moves = StoredMoves::default();
        for player in sql.profiles().await.unwrap().into_keys() {
            for record in sql.games_of(player, STEPS).await.unwrap() {
                moves.insert(record.id, sql.moves_of(&record).await.unwrap().0);
            }
        }
        moves.retain(|_, moves| !moves.is_empty());
        moves
    }

    async fn check_no_saved_move_is_lost(&mut self) {
        let now = self.read_moves().await;
        for (game, before) in &self.stored {
            let is_kept = now.get(game).is_some_and(|now| now.starts_with(before));
            assert!(is_kept, "{game} after {:?}", self.steps);
        }
        self.stored = now;
    }

    async fn check_every_game_replays(&self) {
        let found = |game, mismatch, _| panic!("{game}: {mismatch} after {:?}", self.steps);
        let store = &self.servers[0].services.store;
        verify(store, found, |_, _| {}).await.unwrap();
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_game_has_one_owner_and_never_loses_a_saved_move() {
    let mut coverage = Coverage::default();
    for seed in 0..SEEDS {
        let mut simulation = Simulation::start(seed).await;
        simulation.coverage = coverage;
        for _ in 0..STEPS {
            simulation.step().await;
        }
        simulation.check_owners().await;
        simulation.check_every_game_replays().await;
        coverage = simulation.coverage;
    }
    println!("{coverage:?}");
    let counts = [
        coverage.handovers,
        coverage.games_taken,
        coverage.moves_rolled_back,
        coverage.claims_in_batches,
    ];
    assert!(counts.iter().all(|&count| count >= 20), "{coverage:?}");
}
