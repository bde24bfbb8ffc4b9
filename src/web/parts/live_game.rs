//! A player's board as it stands now, which `live.js` then keeps up to date.

use askama::Template;
use askama::filters::HtmlSafe;

use super::board::BoardHtml;
use crate::game::{Game, Mode};
use crate::model::table_choice::TableSubject;
use crate::text::{Message, Text, names};
use crate::web::context::PageContext;
use crate::web::watch_state::{WatchState, WatchedPlayer};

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

impl<'a> LiveGameHtml<'a> {
    pub fn new(cx: &'a PageContext, player: &'a WatchedPlayer) -> LiveGameHtml<'a> {
        let game = player.game.map_or(Game::empty(Mode::Classic), |it| it.game);
        LiveGameHtml {
            cx,
            player,
            board: BoardHtml::new(cx, &game),
            game,
            subject: player.game.map(|it| TableSubject::of(it.slot)),
        }
    }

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
