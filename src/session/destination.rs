//! Everywhere that a command or a key can lead. A new screen is a variant here, and a file in `screens`.

use super::screens::{
    Context, Screen, games, leaderboard, live, lobby, menu, pages, past_races, play, practice, prompt,
    replay, review, track, watch,
};
use crate::game::{Game, Mode};
use crate::hub::Refusal;
use crate::model::id::{GameId, RaceId};
use crate::model::player::Performer;
use crate::model::race::{Race, Room};
use crate::ui::Tone;

#[derive(Clone, Debug)]
pub(super) enum Destination {
    /// In this mode, or the one last played.
    Play(Option<Mode>),
    Daily,
    Practice(Game),
    /// Practice from a position of a review, which Esc goes back to.
    Retry(Game),
    /// A room, or a quick match. For a rematch, `rematch_of` is the number who ran the last race.
    Race {
        room: Option<Room>,
        rematch_of: usize,
    },
    /// A race that the player has entered, as it starts.
    Track(Box<Race>),
    /// An id that could not be read names nothing, like any unknown one.
    Challenge(Option<RaceId>),
    PastRaces,
    LiveGames,
    Watch(Performer),
    WatchNamed(String),
    Replay(Option<GameId>),
    Review(Option<GameId>),
    Leaderboard,
    MyGames,
    Menu,
    Modes,
    Help,
    Rename,
    NameRoom,
    Link,
}

impl Destination {
    /// Whether it takes the place of the game being played. The rest open on top of it.
    pub(super) fn is_game(&self) -> bool {
        use Destination::*;
        matches!(self, Play(_) | Daily | Practice(_) | Race { .. } | Track(_) | Challenge(_))
    }

    pub(super) async fn open(self, cx: &mut Context) -> Result<Box<dyn Screen>, Refusal> {
        Ok(match self {
            Destination::Play(mode) => play::solo(mode, cx).await?,
            Destination::Daily => play::daily(cx).await?,
            Destination::Practice(game) => practice::open(game, false),
            Destination::Retry(game) => practice::open(game, true),
            Destination::Race { room, rematch_of } => lobby::open(room, rematch_of, cx).await?,
            Destination::Track(race) => track::live(*race, cx).await?,
            Destination::Challenge(race) => track::challenge(race.ok_or(Refusal::UnknownRace)?, cx).await?,
            Destination::PastRaces => past_races::open(cx).await?,
            Destination::LiveGames => live::open(),
            Destination::Watch(performer) => watch::open(performer, cx)?,
            Destination::WatchNamed(name) => watch::open(cx.visit.performer_named(&name).await?, cx)?,
            Destination::Replay(game) => replay::open(game.ok_or(Refusal::UnknownGame)?, cx).await?,
            Destination::Review(game) => review::open(game.ok_or(Refusal::UnknownGame)?, cx).await?,
            Destination::Leaderboard => leaderboard::open(cx),
            Destination::MyGames => games::open(cx).await?,
            Destination::Menu => menu::open(cx),
            Destination::Modes => menu::modes(cx),
            Destination::Help => pages::help(cx),
            Destination::Rename => prompt::rename(),
            Destination::NameRoom => prompt::room(),
            Destination::Link => pages::link(cx).await?,
        })
    }
}

/// A change that must wait for the database, and opens nothing.
#[derive(Clone, Debug)]
pub(super) enum Errand {
    Rename(String),
    SetPrivate(bool),
    ToggleReady(RaceId),
}

impl Errand {
    pub async fn run(self, cx: &mut Context) -> Result<(), Refusal> {
        match self {
            Errand::Rename(text) => {
                let name = cx.visit.rename(text.trim()).await?;
                cx.say(Tone::Good, format!("You are now {name}."));
                Ok(())
            }
            Errand::SetPrivate(private) => cx.visit.set_private(private).await,
            Errand::ToggleReady(race) => cx.visit.toggle_ready(race).await,
        }
    }
}
