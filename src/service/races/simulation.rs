//! Servers on a real database, stepped by a seed through races, events, dropped links, crashes and outages.
//!
//! No worker runs and no bus: each step does what a player or a worker would. The simulation keeps
//! its own record of who moved and which races met an outage, and checks the races against that. A seed
//! decides all but the order of what happens at once, so a failure prints its steps.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{advance, lobby, offers, results, running};
use crate::clock::Clock;
use crate::cluster::{self, PeerRequest};
use crate::config::Database;
use crate::live::UnsavedRow;
use crate::model::id::{PlayerId, RaceId, ServerId};
use crate::model::play::GameSlot;
use crate::model::races::standings::verdict;
use crate::model::races::{
    Departure, EntryWish, EventPlan, HostAction, Race, RaceFormat, RaceKind, RaceOutcome,
    RaceVerdict,
};
use crate::model::time::MINUTE;
use crate::service::moderation::{self, Admin};
use crate::service::play::{GameLease, saving};
use crate::service::site::peers;
use crate::service::tests::{log_in, make_move, start_at};
use crate::service::{PlayerSession, RequestError, Services, Subscription, Viewer, accounts};
use crate::store::tests::{OutsideConnection, new_postgres};

const STEPS: usize = 300;
/// This many further seeds are run with an event.
const EVENT_SEEDS: u64 = 5;
const PLAYERS: [&str; 4] = ["ada", "bob", "eve", "joe"];
const ROOMS: [&str; 2] = ["friday", "sunday"];
/// 2027-01-01.
const START: i64 = 1_798_761_600_000;

/// One connection. Its fields are dropped in this order.
struct SimulatedTerminal {
    lease: Option<GameLease>,
    place: Option<(RaceId, Subscription)>,
    session: PlayerSession,
}

struct RaceServer {
    /// One for each player, who may be on several servers at once.
    terminals: [Option<SimulatedTerminal>; PLAYERS.len()],
    services: Arc<Services>,
    /// While it is, its runners play on, and it neither saves nor learns anything.
    is_cut_off: bool,
}

/// What really happened in a race, as far as it bears on the outcome.
#[derive(Default)]
struct RaceHistory {
    /// How many points each runner who moved has made.
    scores: BTreeMap<PlayerId, u64>,
    resigned: BTreeSet<PlayerId>,
    /// Whether any server crashed or was cut off before the race was settled.
    may_be_void: bool,
    /// Whether a server crashed under a runner who was still running.
    must_be_void: bool,
    /// As it was when it was first seen to be settled.
    settled: Option<Race>,
}

struct RaceSimulation {
    random: ChaCha8Rng,
    database: Database,
    clock: Clock,
    servers: Vec<RaceServer>,
    players: Vec<PlayerId>,
    races: BTreeMap<RaceId, RaceHistory>,
    has_crashed: bool,
    has_event: bool,
    steps: Vec<String>,
}

impl RaceServer {
    async fn start(database: &Database, clock: &Clock) -> RaceServer {
        RaceServer {
            terminals: Default::default(),
            services: start_at(database, clock.clone()).await,
            is_cut_off: false,
        }
    }

    fn id(&self) -> ServerId {
        self.services.cluster.server()
    }
}

/// Does what a server's workers do within a second.
async fn work(services: &Services) {
    cluster::sync(&services.cluster, services).await.unwrap();
    saving::save_all(services).await.unwrap();
    offers::advance_offers(services).await;
    advance::advance_current(services).await;
    advance::advance_past(services).await.unwrap();
}

/// Does one thing that a player may do. It may be refused, but never because of the database.
async fn act(
    services: &Arc<Services>,
    terminal: &mut Option<SimulatedTerminal>,
    player: usize,
    choice: usize,
) {
    if terminal.is_none() {
        let session = log_in(services, PLAYERS[player]).await;
        *terminal = Some(SimulatedTerminal {
            lease: None,
            place: None,
            session,
        });
    }
    let SimulatedTerminal { place, session, .. } = terminal.as_mut().unwrap();
    let lobby = place.as_ref().map(|&(id, _)| id);
    let outcome = match (choice, lobby) {
        (130..160, _) => offers::ask(session, None).await,
        (160..165, _) => match offers::on_offer(session, true) {
            Some(shown) => offers::accept(session, shown.offer).await.map(drop),
            None => Ok(()),
        },
        (165..180, _) => {
            let room = ROOMS[usize::from(choice.is_multiple_of(4))]
                .parse()
                .unwrap();
            let wish = match choice % 3 {
                0 => EntryWish::Nothing,
                _ => EntryWish::ReadyFor(RaceFormat::STANDARD),
            };
            let entered = lobby::enter(session, room, wish).await;
            entered.map(|(race, held)| *place = Some((race.id, held)))
        }
        (180..184, Some(id)) => lobby::toggle_ready(session, id).await,
        (184..186, Some(id)) => lobby::act_as_host(session, id, HostAction::Begin).await,
        (186..189, _) => {
            *place = None;
            Ok(())
        }
        (189..196, _) => running::resign(session).await,
        (196..198, _) => offers::withdraw(session).await,
        _ => Ok(()),
    };
    let has_failed = matches!(
        outcome,
        Err(RequestError::Unavailable | RequestError::Busy | RequestError::Rejected)
    );
    assert!(!has_failed, "{choice}: {outcome:?}");
}

impl RaceSimulation {
    async fn start(seed: u64, database: Database, server_count: usize) -> RaceSimulation {
        let clock = Clock::stopped_at(START);
        let mut servers = vec![RaceServer::start(&database, &clock).await];
        let mut players = Vec::new();
        for name in PLAYERS {
            let session = log_in(&servers[0].services, name).await;
            accounts::set_private(&session, false).await.unwrap();
            players.push(session.player());
        }
        for _ in 1..server_count {
            servers.push(RaceServer::start(&database, &clock).await);
        }
        RaceSimulation {
            random: ChaCha8Rng::seed_from_u64(seed),
            database,
            clock,
            servers,
            players,
            races: BTreeMap::new(),
            has_crashed: false,
            has_event: false,
            steps: vec![format!("seed {seed}")],
        }
    }

    /// Schedules the room that most players enter.
    async fn add_event(&mut self) {
        self.has_event = true;
        let plan = EventPlan {
            room: ROOMS[0].parse().unwrap(),
            first_at: self.clock.now() + MINUTE,
            every: None,
            rounds: 30,
            format: RaceFormat::STANDARD,
        };
        let admin = Admin::on_host(&self.servers[0].services);
        moderation::events::add(&admin, plan).await.unwrap();
    }

    async fn step(&mut self) {
        let at = self.random.random_range(0..self.servers.len());
        let player = self.random.random_range(0..PLAYERS.len());
        let choice = match self.random.random_range(0..200) {
            // During an event, players enter rooms where they would have asked for a match.
            choice @ 122..165 if self.has_event => 165 + choice % 15,
            choice => choice,
        };
        self.steps.push(format!("{choice} on {at} by {player}"));
        match choice {
            0 => self.crash(at).await,
            1 => self.cut_off(at),
            2..12 => self.servers[at].is_cut_off = false,
            12..20 => self.servers[at].terminals[player] = None,
            20..50 => {
                let seconds = [1, 3, 3, 3, 10, 25, 200][self.random.random_range(0..7)];
                self.pass(seconds).await;
            }
            50..90 => {
                for player in 0..PLAYERS.len() {
                    self.play(at, player).await;
                }
            }
            _ if self.servers[at].is_cut_off => {}
            90..122 => work(&self.servers[at].services).await,
            122..130 => self.act_all_at_once().await,
            _ => {
                let RaceServer {
                    terminals,
                    services,
                    ..
                } = &mut self.servers[at];
                act(services, &mut terminals[player], player, choice).await;
            }
        }
        self.check().await;
    }

    /// A server that is up does some work in each long stretch, since a minute's silence is an outage.
    async fn pass(&mut self, seconds: u64) {
        for _ in 0..seconds {
            self.clock.advance(Duration::from_secs(1));
            if self.clock.now().0 % 40_000 == 0 {
                for server in self.servers.iter().filter(|server| !server.is_cut_off) {
                    work(&server.services).await;
                }
                self.check().await;
            }
        }
    }

    /// Has every player act on every server, twice over, while the servers work. So requests share batches,
    /// and batches of several servers wait for each other's locks.
    async fn act_all_at_once(&mut self) {
        let mut acting = Vec::new();
        let mut working = Vec::new();
        for server in self.servers.iter_mut().filter(|server| !server.is_cut_off) {
            working.push(work(&server.services));
            for (player, terminal) in server.terminals.iter_mut().enumerate() {
                let choices = [(); 2].map(|()| self.random.random_range(130..200));
                self.steps.push(format!("{choices:?} by {player}"));
                let services = &server.services;
                acting.push(async move {
                    for choice in choices {
                        act(services, terminal, player, choice).await;
                    }
                });
            }
        }
        tokio::join!(join_all(acting), join_all(working));
    }

    /// Opens the player's race on this server if they are in one, and makes some moves.
    async fn play(&mut self, at: usize, player: usize) {
        let count = [1, 10, 30, 2000][self.random.random_range(0..4)];
        let Some(terminal) = &self.servers[at].terminals[player] else {
            return;
        };
        let Some(id) = running::own_race(&terminal.session) else {
            return;
        };
        let is_open = |it: &GameLease| it.summary().slot.kind.race() == Some(id) && !it.is_taken();
        if !terminal.lease.as_ref().is_some_and(is_open) && !self.open(at, player, id).await {
            return;
        }
        let terminal = self.servers[at].terminals[player].as_mut().unwrap();
        let lease = terminal.lease.as_mut().unwrap();
        for _ in 0..count {
            let now = self.clock.now();
            if now < lease.summary().started_at || lease.summary().is_over(now) {
                return;
            }
            make_move(lease).unwrap();
            let history = self.races.entry(id).or_default();
            history
                .scores
                .insert(self.players[player], lease.summary().game.score());
        }
    }

    /// The other servers first let go of the game, as they would when asked over the bus.
    async fn open(&mut self, at: usize, player: usize, id: RaceId) -> bool {
        if self.servers.iter().any(|server| server.is_cut_off) {
            return false;
        }
        for server in self
            .servers
            .iter()
            .filter(|it| it.id() != self.servers[at].id())
        {
            let slot = GameSlot::race(id, RaceFormat::STANDARD);
            let request = PeerRequest::Release {
                player: self.players[player],
                slot,
            };
            peers::reply_to(&server.services, request).await.unwrap();
        }
        let terminal = self.servers[at].terminals[player].as_mut().unwrap();
        let race = super::current(terminal.session.viewer(), id).unwrap();
        terminal.lease = running::open_game(&terminal.session, &race)
            .await
            .unwrap_or(None);
        terminal.lease.is_some()
    }

    fn cut_off(&mut self, at: usize) {
        self.servers[at].is_cut_off = true;
    }

    async fn crash(&mut self, at: usize) {
        self.has_crashed = true;
        let dead = self.servers[at].id();
        for (&id, history) in self.races.iter_mut().filter(|(_, it)| it.settled.is_none()) {
            let core = &self.servers[at].services.core;
            let is_running_here = |race: &Race| {
                let mut here = race
                    .entrants
                    .iter()
                    .filter(|entrant| entrant.server == dead);
                here.any(|it| {
                    let games = core.games_in_race(id, [it.player].into_iter(), 0);
                    let unsaved = core.unsaved_rows_of(it.player);
                    race.is_run_by(it.player, self.clock.now())
                        && games
                            .iter()
                            .any(|game| unsaved.contains(&UnsavedRow::Game(game.id)))
                })
            };
            history.may_be_void = true;
            history.must_be_void |= core.race(id).as_ref().is_some_and(is_running_here);
        }
        // The old server must first let go of a SQLite file.
        self.servers.remove(at);
        let restarted = RaceServer::start(&self.database, &self.clock).await;
        self.servers.insert(at, restarted);
        if self.servers.len() > 1 {
            let give_up = format!("UPDATE servers SET lease_until = -1 WHERE id = {}", dead.0);
            OutsideConnection::to(&self.database)
                .await
                .execute(&give_up)
                .await;
        }
    }

    async fn stored_races(&mut self) -> Vec<Race> {
        let open = self.races.iter().filter(|(_, it)| it.settled.is_none());
        let known: Vec<_> = open.map(|(&id, _)| id).collect();
        let mut sql = self.servers[0].services.store.read().await.unwrap();
        sql.current_races(&known, self.clock.now()).await.unwrap()
    }

    async fn check(&mut self) {
        let races = self.stored_races().await;
        let has_outage = self.servers.iter().any(|server| server.is_cut_off);
        for &player in &self.players {
            // A server that has seen a run end may let its player go on before that is saved.
            let is_held_by = |race: &&Race| {
                let has_ended = self.servers.iter().any(|server| {
                    server.services.core.race(race.id).is_some_and(|known| {
                        !known.is_gathering() && !known.is_run_by(player, self.clock.now())
                    })
                });
                let was_lost = self.races.get(&race.id).is_some_and(|it| it.may_be_void);
                let is_waiting = race.is_gathering() && race.entrant(player).is_some();
                is_waiting || (race.is_run_by(player, self.clock.now()) && !has_ended && !was_lost)
            };
            let held: Vec<_> = races.iter().filter(is_held_by).collect();
            assert!(held.len() <= 1, "{player} is in {held:?}: {:?}", self.steps);
        }
        for race in races.into_iter().filter(|race| !race.is_gathering()) {
            // A race may begin with a runner whose server has just crashed, and be cut within the same step.
            let was_cut_at_once =
                race.was_cut && self.has_crashed && !self.races.contains_key(&race.id);
            let history = self.races.entry(race.id).or_default();
            let is_up = |id: &ServerId| self.servers.iter().any(|server| server.id() == *id);
            history.may_be_void |= has_outage || was_cut_at_once || !race.awaited.iter().all(is_up);
            let resigners = race.entrants.iter().filter(|it| it.departure.is_some());
            history
                .resigned
                .extend(resigners.map(|entrant| entrant.player));
            if race.outcome.is_some() {
                self.check_outcome(&race).await;
                let history = self.races.get_mut(&race.id).unwrap();
                history.settled = Some(race);
            }
        }
    }

    async fn check_outcome(&self, race: &Race) {
        let history = &self.races[&race.id];
        let context = format!("{race:?} {:?} after {:?}", history.scores, self.steps);
        let is_void = race.outcome == Some(RaceOutcome::Void);
        assert!(history.may_be_void || !is_void, "{context}");
        assert!(is_void || !history.must_be_void, "{context}");
        if is_void {
            assert!(
                race.results.iter().all(|it| it.rating_change.is_none()),
                "{context}"
            );
            return;
        }
        let is_finished = race.outcome == Some(RaceOutcome::Finished);
        let have_all_moved = race.players().all(|it| history.scores.contains_key(&it));
        let was_absent = race
            .entrants
            .iter()
            .any(|it| it.departure == Some(Departure::Absent));
        assert!(
            is_finished || !have_all_moved || was_absent && self.servers.len() > 1,
            "{context}"
        );

        let viewer = Viewer::new(&self.servers[0].services, None);
        let settled = results::of_race(viewer, race.id).await.unwrap();
        for result in race.results.iter().filter(|_| is_finished) {
            let score = history.scores.get(&result.player).copied();
            assert_eq!(result.score, score.unwrap_or(0), "{context}");
            let shown = verdict(race, &settled.standings, Some(result.player));
            let has_won = matches!(shown, RaceVerdict::Placed(placing) if placing.rank == 1);
            let gain = result.rating_change.map(|it| it.after.value > it.before);
            let is_rated = race.kind == RaceKind::Rated;
            assert_eq!(gain, is_rated.then_some(has_won), "{context}");
            assert!(!is_rated || have_all_moved, "{context}");
            let is_only_resigner = history.resigned == BTreeSet::from([result.player]);
            let has_rival = race.entrants.len() > 1 || race.house_run.is_some();
            assert!(!(is_only_resigner && has_won && has_rival), "{context}");
        }
    }

    /// Every lobby whose players are all ready starts, or else can be left, and every race ends.
    async fn wind_down(&mut self) {
        for server in &mut self.servers {
            server.is_cut_off = false;
        }
        self.let_time_pass().await;
        for race in self.stored_races().await {
            let are_ready = race.entrants.len() >= 2 && race.entrants.iter().all(|it| it.ready);
            assert!(
                !(race.is_gathering() && are_ready && race.round().is_none()),
                "{race:?} {:?}",
                self.steps
            );
        }
        for server in &mut self.servers {
            server.terminals = Default::default();
        }
        self.let_time_pass().await;
        assert_eq!(self.stored_races().await, [], "{:?}", self.steps);
    }

    async fn let_time_pass(&mut self) {
        for seconds in [0, 0, 0, 60, 200, 0, 0, 200, 0, 0] {
            self.pass(seconds).await;
            for at in 0..self.servers.len() {
                work(&self.servers[at].services).await;
                self.check().await;
            }
        }
    }

    /// Each rating is its start plus each race's change, once, and no settled race has changed.
    async fn check_ratings(&self) {
        let mut sql = self.servers[0].services.store.read().await.unwrap();
        let mut gains = BTreeMap::<PlayerId, (i64, u32)>::new();
        for first_seen in self.races.values().filter_map(|it| it.settled.as_ref()) {
            let race = sql.race(first_seen.id).await.unwrap().unwrap();
            assert_eq!(race.outcome, first_seen.outcome, "{:?}", self.steps);
            for result in &first_seen.results {
                if let Some(change) = result.rating_change {
                    let (gain, races) = gains.entry(result.player).or_default();
                    *gain += change.after.value - change.before;
                    *races += 1;
                }
            }
            for game in sql.games_to_count(&[race.id]).await.unwrap() {
                let counted = race.result_of(game.record.player).map_or(0, |it| it.score);
                assert_eq!(
                    counted,
                    game.record.game.score(),
                    "{race:?} {:?}",
                    self.steps
                );
            }
        }
        for &player in &self.players {
            let rating = sql
                .ratings(&[player])
                .await
                .unwrap()
                .remove(&player)
                .unwrap_or_default();
            let stored = (rating.strength.value - 1_500_000, rating.races);
            assert_eq!(
                stored,
                gains.remove(&player).unwrap_or_default(),
                "{:?}",
                self.steps
            );
        }
    }
}

/// Runs each seed on a database of its own, and checks that the kinds of outcome came up.
async fn simulate(seeds: u64, servers: usize, new_database: impl AsyncFn(u64) -> Database) {
    let mut outcomes = BTreeMap::<(bool, &str), usize>::new();
    let mut longest_evening = 0;
    for seed in 0..seeds + EVENT_SEEDS {
        let mut simulation = RaceSimulation::start(seed, new_database(seed).await, servers).await;
        if seed >= seeds {
            simulation.add_event().await;
        }
        for _ in 0..STEPS {
            simulation.step().await;
        }
        simulation.wind_down().await;
        simulation.check_ratings().await;
        let mut rounds = Vec::new();
        for race in simulation.races.into_values().filter_map(|it| it.settled) {
            rounds.extend(race.round().map(|it| (race.starts_at, it.number)));
            let outcome = race.outcome.unwrap().name();
            *outcomes
                .entry((race.kind == RaceKind::Rated, outcome))
                .or_default() += 1;
        }
        rounds.sort();
        let is_once_each = (1..).zip(&rounds).all(|(number, round)| number == round.1);
        assert!(is_once_each, "{rounds:?} {:?}", simulation.steps);
        longest_evening = longest_evening.max(rounds.len());
    }
    println!("{outcomes:?}, and an evening of {longest_evening} rounds");
    assert!(longest_evening >= 2, "{longest_evening}");
    // Few of these steps lead to an unrated race that is called off.
    outcomes.remove(&(false, "called_off"));
    assert_eq!(outcomes.len(), 5, "{outcomes:?}");
}

#[tokio::test]
async fn on_one_server_races_are_fair_whatever_the_order_of_steps() {
    let folder = tempfile::tempdir().unwrap();
    let file = async |seed| Database::Sqlite(folder.path().join(format!("{seed}.db")));
    simulate(12, 1, file).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn on_three_servers_races_are_fair_whatever_the_order_of_steps() {
    simulate(12, 3, async |_| new_postgres().await).await;
}
