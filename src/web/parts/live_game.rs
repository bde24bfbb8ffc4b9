//! A player's board as it stands now, which `live.js` then keeps up to date.

use askama::Template;
use askama::filters::HtmlSafe;

use super::board::BoardHtml;
use crate::game::{Game, Mode};
use crate::model::name::Name;
use crate::model::player::WatchTarget;
use crate::model::record::GameSummary;
use crate::model::table_choice::TableSubject;
use crate::model::web_path::WebPath;
use crate::service::{Viewer, watch};
use crate::text::{Message, Text, names};
use crate::web::context::PageContext;
use crate::web::watch_state::{WatchState, subject_of};

pub(in crate::web) struct WatchedPlayer {
    pub name: Name,
    pub is_bot: bool,
    pub state: WatchState,
    /// `None` if there is none to see.
    pub game: Option<GameSummary>,
}

impl WatchedPlayer {
    pub async fn read(viewer: Viewer<'_>, target: WatchTarget) -> WatchedPlayer {
        let game = watch::current(viewer, target).await;
        WatchedPlayer {
            name: viewer.name_of(target.player),
            is_bot: target.bot,
            state: WatchState::of(&game, viewer.services().now()),
            game: game.ok(),
        }
    }

    pub fn path(&self) -> WebPath {
        WebPath::Watch {
            name: self.name.clone(),
            bot: self.is_bot,
        }
    }

    pub fn title(&self) -> Text {
        names::player_or_bot(&self.name, self.is_bot)
    }

    pub fn html<'a>(&'a self, cx: &'a PageContext) -> LiveGameHtml<'a> {
        let game = self.game.map_or(Game::empty(Mode::Classic), |it| it.game);
        LiveGameHtml {
            cx,
            player: self,
            board: BoardHtml::new(cx, &game),
            game,
            subject: self.game.as_ref().map(subject_of),
        }
    }
}

#[derive(Template)]
#[template(path = "parts/live_game.html")]
pub(in crate::web) struct LiveGameHtml<'a> {
    cx: &'a PageContext,
    player: &'a WatchedPlayer,
    board: BoardHtml<'a>,
    game: Game,
    subject: Option<TableSubject>,
}

impl HtmlSafe for LiveGameHtml<'_> {}

impl LiveGameHtml<'_> {
    /// All are on the page, and the script shows the one that applies.
    fn notices(&self) -> [(WatchState, Text); 5] {
        let about_player = |message: Message| message.with("name", self.player.title());
        [
            (WatchState::Over, Message::WatchOver.into()),
            (WatchState::Away, about_player(Message::WebWatchAway)),
            (WatchState::Private, about_player(Message::WebWatchPrivate)),
            (WatchState::Sealed, about_player(Message::WebWatchSealed)),
            (WatchState::Closed, Message::WebWatchClosed.into()),
        ]
    }
}
