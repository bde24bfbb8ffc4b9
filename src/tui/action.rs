//! What a screen can ask for in answer to a key.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use super::question::Question;
use super::route::Route;
use crate::model::id::PlayerId;
use crate::service::RequestError;
use crate::text::Text;

pub(super) enum Action {
    /// Keeps this screen.
    Stay,
    /// Closes this screen.
    Back,
    Open(Route),
    /// Keeps this screen, and shows this good news on it.
    Report(Text),
    /// Closes every screen but the lowest, and shows this good news on it.
    ReturnToGame(Text),
    /// Made by [`Action::if_confirmed`].
    Ask(Question, Box<Action>),
    /// Has the screen end its game, or start the next.
    EndGame,
    UseAzerty,
    Quit,
    /// Goes back to the player's own game, while their offer to this player or to anyone is open.
    AwaitRival(Option<PlayerId>),
    /// Made by [`Action::run`].
    Run(BoxFuture<'static, Result<Action, RequestError>>),
}

impl Action {
    /// Takes this action only if the player says yes.
    pub fn if_confirmed(self, question: Question) -> Action {
        Action::Ask(question, Box::new(self))
    }

    /// Runs something that waits for the database, and then takes the action that it returns, or
    /// shows its error. Meanwhile the screen is still drawn, and keys wait.
    pub fn run(
        task: impl Future<Output = Result<Action, RequestError>> + Send + 'static,
    ) -> Action {
        Action::Run(task.boxed())
    }
}
