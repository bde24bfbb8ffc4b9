//! What the hub keeps in memory, and the bookkeeping that holds it together.

use std::collections::{BTreeSet, HashMap};
use std::net::IpAddr;
use std::sync::Arc;

use super::herald::{Topic, Topics};
use super::waker::Waker;
use crate::model::ban::Bans;
use crate::model::credential::Credential;
use crate::model::event::{DisconnectReason, Presence};
use crate::model::id::{GameId, IdMap, IdSet, PlayerId, RaceId, ServerId};
use crate::model::name::{Name, NameSkeleton};
use crate::model::player::{PlayerSettings, Profile};
use crate::model::race::Race;
use crate::model::ranking::{RankedScore, Rankings};
use crate::model::record::{GameKind, GameRecord};
use crate::model::time::Timestamp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SessionId(pub u64);

/// One session, as the hub knows it.
pub(super) struct SessionEntry {
    pub player: PlayerId,
    pub credential: Credential,
    pub address: IpAddr,
    pub since: Timestamp,
    pub waker: Arc<Waker>,
    /// False for a command that only prints.
    pub playing: bool,
}

/// How far a player is on the way into the database.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Registration {
    /// Has only looked. Nothing of theirs is saved.
    Visitor {
        credential: Credential,
        admitted: bool,
    },
    /// Has moved or changed something, and is waiting for the next save.
    NewPlayer {
        credential: Credential,
    },
    Enrolled,
}

/// A player who is connected here, or who left changes that are not saved yet.
pub(super) struct Online {
    pub footing: Registration,
    pub settings: PlayerSettings,
    /// Counts changes to `habits`, so that a save knows whether it caught the last one.
    pub changes: u32,
    pub visits: Vec<SessionId>,
    /// The credentials that they came with, as keys of [`State::logins`].
    pub credentials: Vec<Credential>,
    /// Held while one of their games is fetched, so that two terminals cannot each load a copy.
    pub seating: Arc<tokio::sync::Mutex<()>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holder {
    /// A terminal here. The ticket tells its seat from earlier seats at the same game.
    Session { visit: SessionId, ticket: u64 },
    /// Ours, but no terminal has it. It leaves memory once it is saved.
    Nobody,
    /// A copy of another server's game, for watchers and rivals here.
    Peer { server: ServerId, held: bool },
}

pub(super) struct Live {
    pub record: GameRecord,
    pub holder: Holder,
    /// Counts changes, so that a save knows whether it caught the last one.
    pub changes: u32,
    /// When it was last moved or opened.
    pub active_at: Timestamp,
}

impl Live {
    pub fn is_ours(&self) -> bool {
        !matches!(self.holder, Holder::Peer { .. })
    }

    pub fn is_held(&self) -> bool {
        matches!(self.holder, Holder::Session { .. } | Holder::Peer { held: true, .. })
    }
}

/// Something that the next save must write. They are written in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Unsaved {
    NewPlayer(PlayerId),
    Game(GameId),
    PlayerSettings(PlayerId),
}

pub(super) struct Peer {
    pub presence: Presence,
    pub heard_at: Timestamp,
}

pub(super) struct State {
    pub server: ServerId,
    pub host_key: String,
    pub closing: bool,
    tickets: u64,
    /// Every stored player, and the visitors who are here now.
    pub profiles: IdMap<PlayerId, Profile>,
    pub online: IdMap<PlayerId, Online>,
    pub logins: HashMap<Credential, PlayerId>,
    /// Both forms of each name that is in use here but not yet in the database.
    pub reserved_names: HashMap<String, PlayerId>,
    pub visits: IdMap<SessionId, SessionEntry>,
    pub playing: usize,
    pub roster_changed: bool,
    /// Change its keys only through `insert_game` and `remove_game`.
    pub games: IdMap<GameId, Live>,
    games_by_player: BTreeSet<(PlayerId, GameId)>,
    pub unsaved: IdSet<Unsaved>,
    pub unsaved_moves: usize,
    /// Everything that happened before this is in the database.
    pub saved_until: Timestamp,
    pub save_failed: bool,
    pub rankings: Rankings,
    /// Players whose places on the leaderboards must be read again from the database.
    pub misranked: IdSet<PlayerId>,
    /// Rises whenever a leaderboard or a list may look different.
    pub version: u64,
    pub topics: Topics,
    pub races: IdMap<RaceId, Race>,
    pub bans: Bans,
    pub peers: IdMap<ServerId, Peer>,
    /// Whether the last attempt to hear from them failed.
    pub cut_off: bool,
}

impl State {
    pub fn new(server: ServerId, now: Timestamp) -> State {
        State {
            server,
            host_key: String::new(),
            closing: false,
            tickets: 0,
            profiles: IdMap::default(),
            online: IdMap::default(),
            logins: HashMap::new(),
            reserved_names: HashMap::new(),
            visits: IdMap::default(),
            playing: 0,
            roster_changed: true,
            games: IdMap::default(),
            games_by_player: BTreeSet::new(),
            unsaved: IdSet::default(),
            unsaved_moves: 0,
            saved_until: now,
            save_failed: false,
            rankings: Rankings::default(),
            misranked: IdSet::default(),
            version: 1,
            topics: Topics::default(),
            races: IdMap::default(),
            bans: Bans::default(),
            peers: IdMap::default(),
            cut_off: false,
        }
    }

    /// A number that this server has not handed out before.
    pub fn next_ticket(&mut self) -> u64 {
        self.tickets += 1;
        self.tickets
    }

    pub fn name(&self, player: PlayerId) -> Name {
        self.profiles.get(&player).map_or_else(|| Name::stored("?"), |profile| profile.name.clone())
    }

    pub fn reserver_of(&self, skeleton: &NameSkeleton) -> Option<PlayerId> {
        [&skeleton.upper, &skeleton.lower].into_iter().find_map(|form| self.reserved_names.get(form)).copied()
    }

    pub fn set_profile(&mut self, player: PlayerId, profile: Profile) {
        self.unreserve_name(player);
        if !self.is_stored(player) {
            let NameSkeleton { upper, lower } = profile.name.skeleton();
            self.reserved_names.extend([(upper, player), (lower, player)]);
        }
        self.profiles.insert(player, profile);
    }

    pub fn unreserve_name(&mut self, player: PlayerId) {
        let Some(NameSkeleton { upper, lower }) = self.profiles.get(&player).map(|old| old.name.skeleton())
        else {
            return;
        };
        for form in [upper, lower] {
            if self.reserved_names.get(&form) == Some(&player) {
                self.reserved_names.remove(&form);
            }
        }
    }

    pub fn is_stored(&self, player: PlayerId) -> bool {
        self.online.get(&player).is_none_or(|online| online.footing == Registration::Enrolled)
    }

    fn is_visitor(&self, player: PlayerId) -> bool {
        self.online.get(&player).is_some_and(|online| matches!(online.footing, Registration::Visitor { .. }))
    }

    /// Turns a visitor into someone worth saving, with all that they have open.
    pub fn keep(&mut self, player: PlayerId) {
        let Some(online) = self.online.get_mut(&player) else { return };
        if let Registration::Visitor { credential, .. } = &online.footing {
            online.footing = Registration::NewPlayer { credential: credential.clone() };
            self.unsaved.extend([Unsaved::NewPlayer(player), Unsaved::PlayerSettings(player)]);
            self.game_ids_of(player).into_iter().for_each(|game| self.game_changed(game));
        }
    }

    pub fn change_habits(&mut self, player: PlayerId, change: impl FnOnce(&mut PlayerSettings)) {
        let Some(online) = self.online.get_mut(&player) else { return };
        change(&mut online.settings);
        online.changes = online.changes.wrapping_add(1);
        if !self.is_visitor(player) {
            self.unsaved.insert(Unsaved::PlayerSettings(player));
        }
    }

    pub fn games_of(&self, player: PlayerId) -> impl Iterator<Item = &Live> {
        let range = (player, GameId(i64::MIN))..=(player, GameId(i64::MAX));
        self.games_by_player.range(range).filter_map(|(_, game)| self.games.get(game))
    }

    pub fn game_ids_of(&self, player: PlayerId) -> Vec<GameId> {
        self.games_of(player).map(|live| live.record.id).collect()
    }

    pub fn insert_game(&mut self, live: Live) {
        self.games_by_player.insert((live.record.player, live.record.id));
        self.games.insert(live.record.id, live);
    }

    /// Drops a game from memory, saved or not. A terminal that has it finds it taken.
    pub fn remove_game(&mut self, game: GameId) -> Option<GameRecord> {
        self.publicise(game);
        let Live { record, holder, .. } = self.games.remove(&game)?;
        self.games_by_player.remove(&(record.player, game));
        self.unsaved.remove(&Unsaved::Game(game));
        self.ring_holder(holder);
        Some(record)
    }

    /// Marks a game for the next save.
    pub fn game_changed(&mut self, game: GameId) {
        let Some(live) = self.games.get_mut(&game) else { return };
        live.changes = live.changes.wrapping_add(1);
        let player = live.record.player;
        if !self.is_visitor(player) {
            self.unsaved.insert(Unsaved::Game(game));
        }
    }

    /// Lets a game's watchers and rivals, and the lists of games, know that it changed.
    pub fn publicise(&mut self, game: GameId) {
        let Some(Live { record, .. }) = self.games.get(&game) else { return };
        self.version += 1;
        self.topics.stir(Topic::WatchTarget(record.watch_target()));
        if let GameKind::Race(race) = record.kind {
            self.topics.stir(Topic::Race(race));
        }
    }

    pub fn rank(&mut self, score: RankedScore, now: Timestamp) {
        if self.bans.on_player(score.entry.player).is_none() {
            self.version += u64::from(self.rankings.offer(score, now.day()));
        }
    }

    pub fn rank_game(&mut self, game: GameId, now: Timestamp) {
        if let Some(score) = self.games.get(&game).and_then(|live| RankedScore::of(&live.record)) {
            self.rank(score, now);
        }
    }

    /// Frees a game that nobody holds and the database has. A race's stay, for its standings.
    pub fn evict_game_if_idle(&mut self, game: GameId) {
        let Some(live) = self.games.get(&game) else { return };
        let racing = matches!(live.record.kind, GameKind::Race(race) if self.races.contains_key(&race));
        if !live.is_held() && !racing && !self.unsaved.contains(&Unsaved::Game(game)) {
            let player = live.record.player;
            self.remove_game(game);
            self.evict_player_if_idle(player);
        }
    }

    /// Frees a player who has left and whom the database has. A mere visitor vanishes.
    pub fn evict_player_if_idle(&mut self, player: PlayerId) {
        if self.online.get(&player).is_none_or(|online| !online.visits.is_empty()) {
            return;
        }
        if self.is_visitor(player) {
            return self.erase_player(player);
        }
        let games = self.games_of(player).map(|live| Unsaved::Game(live.record.id));
        if !games.chain([Unsaved::PlayerSettings(player)]).any(|change| self.unsaved.contains(&change)) {
            self.go_offline(player);
        }
    }

    fn go_offline(&mut self, player: PlayerId) {
        for credential in self.online.remove(&player).into_iter().flat_map(|online| online.credentials) {
            self.logins.remove(&credential);
        }
    }

    /// Removes every trace of a player from memory.
    pub fn erase_player(&mut self, player: PlayerId) {
        for game in self.game_ids_of(player) {
            self.remove_game(game);
        }
        self.unreserve_name(player);
        self.profiles.remove(&player);
        self.rankings.remove(player);
        self.unsaved.remove(&Unsaved::NewPlayer(player));
        self.unsaved.remove(&Unsaved::PlayerSettings(player));
        self.go_offline(player);
    }

    pub fn ring_holder(&self, holder: Holder) {
        if let Holder::Session { visit, .. } = holder
            && let Some(visiting) = self.visits.get(&visit)
        {
            visiting.waker.wake();
        }
    }

    pub fn visits_of(&self, player: PlayerId) -> impl Iterator<Item = &SessionEntry> {
        let visits = self.online.get(&player).into_iter().flat_map(|online| &online.visits);
        visits.filter_map(|visit| self.visits.get(visit))
    }

    /// Ends each visit for which `why` has a reason.
    pub fn dismiss(&self, why: impl Fn(&SessionEntry) -> Option<DisconnectReason>) {
        for visiting in self.visits.values() {
            if let Some(why) = why(visiting) {
                visiting.waker.dismiss(why);
            }
        }
    }
}
