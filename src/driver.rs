//! A server with no SSH and no screens, whose players a benchmark moves through `service`.

use std::error::Error;
use std::net::Ipv4Addr;
use std::sync::Arc;

use tokio::task::JoinSet;

use crate::clock::Clock;
use crate::config::Config;
use crate::game::Direction;
use crate::model::accounts::{Credential, Login};
use crate::model::id::{IdMap, PlayerId};
use crate::model::races::EntryWish;
use crate::model::races::RunnerRole;
use crate::model::time::{Millis, Timestamp};
use crate::service::accounts::login;
use crate::service::play::{self, GameLease, history, watch};
use crate::service::races::{self, lobby, running};
use crate::service::site::{self, status};
use crate::service::{PlayerSession, ServerSettings, Services, workers};
use crate::store::{Access, Store};

type DriverResult<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// A server without SSH. Its workers run until it is dropped.
pub struct Driver {
    services: Arc<Services>,
    _workers: JoinSet<()>,
}

/// A session that is playing.
pub struct DrivenPlayer(PlayerSession);

/// A game that a player has open.
pub struct DrivenGame(GameLease);

impl Driver {
    /// Joins the site that `config` names.
    pub async fn start(config: &Config) -> DriverResult<Driver> {
        let store = Store::open(&config.database, Access::Serve).await?;
        let settings = ServerSettings::new(config, config.limits, Default::default());
        let clock = Clock::default();
        let services = site::start(store, config.bus.clone(), settings, clock, None).await?;
        Ok(Driver {
            _workers: workers::spawn(&services),
            services,
        })
    }

    /// Returns the metrics, as `/metrics` gives them.
    pub fn metrics(&self) -> String {
        status::metrics_text(&self.services)
    }

    /// Logs in with a key that follows from the name.
    pub async fn log_in(&self, name: &str) -> DriverResult<DrivenPlayer> {
        let login = Login::Key {
            credential: Credential(format!("SHA256:{name}").into()),
            suggested_name: name.parse().ok(),
        };
        let address = Ipv4Addr::LOCALHOST.into();
        let session = login::log_in(
            &self.services,
            &login,
            address,
            Arc::default(),
            login::LoginPurpose::Any,
        )
        .await?;
        login::start_playing(&session)?;
        Ok(DrivenPlayer(session))
    }
}

impl DrivenPlayer {
    /// Opens the player's classic game.
    pub async fn play(&self) -> DriverResult<DrivenGame> {
        Ok(DrivenGame(play::open_solo(&self.0, None).await?))
    }

    /// Watches a player for ever. `seen` is told how many milliseconds ago each scoring move was
    /// made.
    pub async fn watch(&self, name: &str, mut seen: impl FnMut(Millis)) -> DriverResult<()> {
        let viewer = self.0.viewer();
        let player = history::player_named(viewer, name).await?;
        let target = watch::target_of(viewer, player).await?;
        let (_subscription, mut playback) = watch::start(&self.0, target).await?;
        let mut last = self.now();
        loop {
            self.0.waker().woken().await;
            if let Ok(watched) = watch::catch_up(viewer, target, &mut playback, self.now())
                && watched.summary.scored_at > last
            {
                last = watched.summary.scored_at;
                seen(self.now() - last);
            }
        }
    }

    /// Runs a room's race to its end. `started` gets the game, and `seen` is told of the rivals'
    /// moves as for [`DrivenPlayer::watch`].
    pub async fn race(
        &self,
        room: &str,
        runners: usize,
        started: impl FnOnce(DrivenGame),
        mut seen: impl FnMut(Millis),
    ) -> DriverResult<()> {
        let (mut race, _place) = lobby::enter(&self.0, room.parse()?, EntryWish::Nothing).await?;
        let mut rivals = Vec::new();
        // The lobby starts when all are ready, so its host is ready only once it is full.
        let mut is_ready = false;
        while race.starts_at.is_none_or(|start| self.now() < start) {
            let is_host = race.players().next() == Some(self.0.player());
            if !is_ready && (!is_host || race.entrants.len() >= runners) {
                is_ready = true;
                lobby::toggle_ready(&self.0, race.id).await?;
            }
            self.wait_until(race.starts_at).await;
            races::catch_up(self.0.viewer(), &mut race, &mut rivals);
        }
        let game = running::open_game(&self.0, &race).await?;
        started(DrivenGame(
            game.ok_or("the race ended before its game opened")?,
        ));

        let start = race.starts_at.unwrap_or_default();
        let mut scores = IdMap::<PlayerId, u64>::default();
        while !race.is_over(self.now()) {
            self.wait_until(race.ends_at()).await;
            races::catch_up(self.0.viewer(), &mut race, &mut rivals);
            for rival in rivals.iter().filter(|rival| !rival.is(self.0.player())) {
                let score = rival.game.score();
                if let RunnerRole::Entrant(player) = rival.role
                    && scores.insert(player, score).is_some_and(|old| old < score)
                {
                    seen(self.now() - (start + rival.scored_after));
                }
            }
        }
        Ok(())
    }

    fn now(&self) -> Timestamp {
        self.0.services().now()
    }

    async fn wait_until(&self, time: Option<Timestamp>) {
        let woken = self.0.waker().woken();
        match time.map(|time| self.0.services().clock().until(time)) {
            Some(wait) => drop(tokio::time::timeout(wait, woken).await),
            None => woken.await,
        }
    }
}

impl DrivenGame {
    /// Makes a legal move. Returns false if the game is over.
    pub fn make_move(&mut self) -> bool {
        let directions = Direction::ALL.into_iter().cycle();
        let mut directions = directions.skip(rand::random_range(0..4)).take(4);
        directions.any(|direction| matches!(self.0.play(direction), Ok(Some(_))))
    }

    /// Starts the next game.
    pub fn restart(&mut self) {
        let _ = self.0.restart();
    }
}
