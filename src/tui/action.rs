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
    /// Closes every screen but the lowest, and shows this good news on it.
    ReturnToGame(Text),
    Ask(Question),
    /// Takes the action if the player says yes.
    Confirm(Question, Box<Action>),
    /// Goes back to the player's own game, while their offer to this player or to anyone is open.
    AwaitRival(Option<PlayerId>),
    /// Made by [`Action::run`].
    Run(BoxFuture<'static, Result<Action, RequestError>>),
}

impl Action {
    /// Runs something that waits for the database, and then takes the action that it returns, or
    /// shows its error. Meanwhile the screen is still drawn, and keys wait.
    pub fn run(
        task: impl Future<Output = Result<Action, RequestError>> + Send + 'static,
    ) -> Action {
        Action::Run(task.boxed())
    }
}
