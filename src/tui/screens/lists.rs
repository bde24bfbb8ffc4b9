//! The screens that are one list to choose from: challenges, friends, live games and one's own games.

use super::prelude::*;
use crate::model::listing::{LiveGame, PastRace};
use crate::model::play::{GameKind, GameRecord};
use crate::model::races::RaceFormat;
use crate::service::coaching::reviews;
use crate::service::friends::{self, ListedPlayer};
use crate::service::play::{history, live_list};
use crate::service::races::ghosts;
use crate::text::format::stopwatch;
use crate::text::table::{Medium, Table, Tone};
use crate::text::{names, tables};
use crate::tui::components::SelectList;
use crate::tui::pending::Pending;

const MAX_OWN_GAMES: usize = 200;
const TREND_LENGTH: usize = 6;

/// An item of a list screen. Its type says all that differs between those screens.
trait Listed: Send + Sized + 'static {
    const TITLE: Message;
    const KEYS: KeyHints;

    fn table(items: &[Self], now: Timestamp) -> Table;

    /// Returns the screen that a key opens for this item, if it opens one.
    fn route(&self, key: Key) -> Option<Route>;

    /// Returns the player whose profile `p` opens.
    fn player(&self) -> Option<PlayerId>;

    /// Returns a sentence about the whole list, for the row below it.
    fn note(_items: &[Self]) -> Option<Text> {
        None
    }

    /// Brings a list that changes while it is shown up to date.
    fn update(_list: &mut SelectList<Self>, _cx: &Context) {}

    /// Returns when a changing list must be looked at again, if nothing else wakes the screen.
    fn next_frame(_now: Timestamp) -> Option<Timestamp> {
        None
    }

    /// Starts to read the list again, if a screen above it may have changed it.
    fn reread(_reading: &mut Pending<Result<Vec<Self>, RequestError>>, _cx: &Context) {}
}

struct ListScreen<T> {
    list: SelectList<T>,
    reading: Pending<Result<Vec<T>, RequestError>>,
}

fn open<T: Listed>(items: Vec<T>) -> Result<ListScreen<T>, RequestError> {
    Ok(ListScreen {
        list: SelectList::headed(items),
        reading: Pending::default(),
    })
}

impl<T: Listed> Screen for ListScreen<T> {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        let route = self
            .list
            .chosen()
            .and_then(|item| item.route(key.lowercase()));
        route.map(Action::Open).or_else(|| self.list.input(key))
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        self.list.chosen()?.player()
    }

    fn uncovered(&mut self, cx: &mut Context) {
        T::reread(&mut self.reading, cx);
    }

    fn update(&mut self, cx: &mut Context) {
        if let Some(Ok(items)) = self.reading.take() {
            self.list.replace_items(items);
        }
        T::update(&mut self.list, cx);
        self.list.place(cx.page_body());
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        T::next_frame(now)
    }

    fn view(&self, frame: &mut Frame) {
        frame.page(Labels::new(T::TITLE, T::KEYS));
        let now = frame.now();
        self.list.view(frame, |items| T::table(items, now));
        if let Some(note) = T::note(self.list.items()) {
            frame.notice(StyleRole::Faint, note);
        }
    }
}

pub(crate) async fn open_challenges(
    session: Arc<PlayerSession>,
) -> Result<impl Screen, RequestError> {
    open(ghosts::recent(session.viewer()).await?)
}

impl Listed for PastRace {
    const TITLE: Message = Message::TitleChallenges;
    const KEYS: KeyHints = &[
        keys::CHOOSE,
        KeyHint::enter(Message::KeyRun),
        keys::PROFILE,
        keys::BACK,
        keys::QUIT,
    ];

    fn table(races: &[PastRace], _: Timestamp) -> Table {
        let room = |past: &PastRace| match past.race.room() {
            Some(room) => room.to_string().into(),
            None => Text::from(Message::ChallengesQuickMatch),
        };
        let note = |past: &PastRace| past.attempted.then_some(Message::ChallengesAttempted);
        Table::of(Medium::Screen, races)
            .number(Message::LabelToBeat, |past| match past.best.goal_ms() {
                Some(ms) => stopwatch(ms).into(),
                None => Text::from(past.best.game.score()),
            })
            .player(|past| names::runner(past.best.role, &past.best.name))
            .text(Message::LabelFormat, |past| names::format(past.race.format))
            .minor()
            .only_if(
                races
                    .iter()
                    .any(|past| past.race.format != RaceFormat::STANDARD),
            )
            .text(Message::LabelRoom, room)
            .minor()
            .text(Message::LabelCode, |past| past.race.id.to_string())
            .minor()
            .text("", note)
            .minor()
            .tone(Tone::Good)
            .text(Message::LabelStarted, |past| {
                past.race.starts_at.unwrap_or_default().to_string()
            })
            .minor()
            .or_else(Message::ChallengesEmpty)
    }

    fn route(&self, key: Key) -> Option<Route> {
        (key == Key::Enter).then_some(Route::Challenge(self.race.id))
    }

    fn player(&self) -> Option<PlayerId> {
        self.best.player()
    }
}

pub(crate) async fn open_friends(session: Arc<PlayerSession>) -> Result<impl Screen, RequestError> {
    open(friends::list(session.viewer()).await?)
}

impl Listed for ListedPlayer {
    const TITLE: Message = Message::TitleFriends;
    const KEYS: KeyHints = &[
        keys::CHOOSE,
        KeyHint::enter(Message::KeyProfile),
        keys::INVITE,
        keys::BACK,
    ];

    fn table(friends: &[ListedPlayer], _: Timestamp) -> Table {
        Table::of(Medium::Screen, friends)
            .player(|friend| &friend.name)
            .or_else(Message::FriendsEmpty)
    }

    fn route(&self, key: Key) -> Option<Route> {
        match key {
            Key::Enter => Some(Route::Profile(self.player)),
            Key::Char('r') => Some(Route::FindRival(Some(self.player))),
            _ => None,
        }
    }

    fn player(&self) -> Option<PlayerId> {
        Some(self.player)
    }

    /// Reads the friends again, since the player may have unfollowed someone on that person's
    /// profile.
    fn reread(reading: &mut Pending<Result<Vec<Self>, RequestError>>, cx: &Context) {
        reading.start(cx.session(), |session| async move {
            friends::list(session.viewer()).await
        });
    }
}

pub(crate) async fn open_live_games(
    session: Arc<PlayerSession>,
) -> Result<impl Screen, RequestError> {
    live_list::fetch(session.services(), live_list::MAX_SHOWN).await;
    open::<LiveGame>(Vec::new())
}

impl Listed for LiveGame {
    const TITLE: Message = Message::TitleWatch;
    const KEYS: KeyHints = &[
        keys::CHOOSE,
        KeyHint::enter(Message::KeyWatch),
        keys::PROFILE,
        keys::BACK,
        keys::QUIT,
    ];

    fn table(games: &[LiveGame], _: Timestamp) -> Table {
        tables::live_games(Medium::Screen, games).or_else(Message::WatchEmpty)
    }

    fn route(&self, key: Key) -> Option<Route> {
        (key == Key::Enter).then_some(Route::Watch(self.target()))
    }

    fn player(&self) -> Option<PlayerId> {
        Some(self.player)
    }

    fn update(list: &mut SelectList<LiveGame>, cx: &Context) {
        if cx.is_refreshing() {
            let mut games = cx.live_games();
            games.retain(|game| game.player != cx.player() || game.target().bot);
            // The order changes with the scores, and the selection stays with its player.
            let chosen = list.chosen().map(LiveGame::target);
            list.replace_items(games);
            list.choose(|game| Some(game.target()) == chosen);
        }
    }

    /// The shared list may be a moment old, and nothing wakes this screen when it is made again.
    fn next_frame(now: Timestamp) -> Option<Timestamp> {
        Some(now + 2 * live_list::MAX_LIVE_LIST_AGE)
    }
}

pub(crate) async fn open_my_games(
    session: Arc<PlayerSession>,
) -> Result<impl Screen, RequestError> {
    open(own_games(session).await?)
}

/// A game, with its accuracy if it has been reviewed.
type OwnGame = (GameRecord, Option<u32>);

async fn own_games(session: Arc<PlayerSession>) -> Result<Vec<OwnGame>, RequestError> {
    let (viewer, player) = (session.viewer(), session.player());
    let (games, accuracies) = tokio::try_join!(
        history::games_of(viewer, player, MAX_OWN_GAMES),
        reviews::accuracies(viewer, player, MAX_OWN_GAMES)
    )?;
    let with_accuracy = |record: GameRecord| {
        let accuracy = accuracies.iter().find(|it| it.game == record.id);
        (record, accuracy.map(|it| it.percent))
    };
    let played = games.into_iter().filter(|record| record.game.moves() > 0);
    Ok(played.map(with_accuracy).collect())
}

impl Listed for OwnGame {
    const TITLE: Message = Message::TitleMyGames;
    const KEYS: KeyHints = &[
        keys::CHOOSE,
        KeyHint::enter(Message::KeyReplay),
        keys::REVIEW,
        keys::PROFILE,
        keys::BACK,
    ];

    fn table(games: &[OwnGame], now: Timestamp) -> Table {
        tables::own_games(games, now).or_else(Message::MyGamesEmpty)
    }

    fn route(&self, key: Key) -> Option<Route> {
        match key {
            Key::Enter => Some(Route::Replay(self.0.id)),
            Key::Char('v') => Some(Route::Review(self.0.id)),
            _ => None,
        }
    }

    fn player(&self) -> Option<PlayerId> {
        Some(self.0.player)
    }

    /// Lists the last accuracies in the mode of the latest reviewed game, oldest first.
    fn note(games: &[OwnGame]) -> Option<Text> {
        let reviewed = games
            .iter()
            .filter(|(it, _)| it.kind != GameKind::Bot)
            .filter_map(|(it, accuracy)| Some((it.game.mode(), (*accuracy)?)));
        let (mode, _) = reviewed.clone().next()?;
        let in_mode = reviewed.filter(|it| it.0 == mode).take(TREND_LENGTH);
        let mut trend: Vec<_> = in_mode.map(|it| it.1.to_string()).collect();
        trend.reverse();
        let text = Message::AccuracyTrend.with("mode", names::mode(mode));
        (trend.len() > 1).then(|| text.with("trend", trend.join(" → ")))
    }

    fn reread(reading: &mut Pending<Result<Vec<Self>, RequestError>>, cx: &Context) {
        reading.start(cx.session(), own_games);
    }
}
