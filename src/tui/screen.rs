//! What a screen is, and what it can ask for in answer to a key.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, TryFutureExt};

use super::context::Context;
use super::frame::Frame;
use super::keys::{self, KeyHint, KeyHints};
use super::popup;
use super::route::Route;
use crate::model::id::PlayerId;
use crate::model::time::Timestamp;
use crate::service::{PlayerSession, RequestError};
use crate::term::Key;
use crate::text::{ExitSummary, Message, Text};

/// How the app treats a screen.
pub(super) enum ScreenKind {
    /// A page, which opens on top of the other screens.
    Page,
    /// A page that takes text, so that letters and pastes are typed and not taken as commands.
    Prompt,
    /// A page that shows a room's races, so that the player need not be told of a rematch.
    Room,
    /// A game that waits for its player, with the way back to it. Only a board shows offers to anyone.
    Board(Route),
    /// A race or its lobby.
    Race,
}

impl ScreenKind {
    /// Whether this kind takes the place of all other screens when it opens.
    pub fn is_game(&self) -> bool {
        matches!(self, ScreenKind::Board(_) | ScreenKind::Race)
    }

    pub fn is_board(&self) -> bool {
        matches!(self, ScreenKind::Board(_))
    }

    pub fn takes_text(&self) -> bool {
        matches!(self, ScreenKind::Prompt)
    }
}

/// A screen's state and behaviour. For each frame the app calls [`Screen::input`] with any keys,
/// then [`Screen::update`], then [`Screen::view`]. Most screens need no other method.
pub(super) trait Screen: Send + 'static {
    /// Handles a key. Returns `None` to leave it to the keys that work everywhere, such as `q` and
    /// Esc.
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action>;

    /// Reads from the services whatever the view needs, and adapts to the terminal's size. Read
    /// leaderboards and other lists only when [`Context::is_refreshing`].
    fn update(&mut self, _cx: &mut Context) {}

    /// Adds the screen's widgets to a frame. It must not change anything, or call the services.
    fn view(&self, frame: &mut Frame);

    fn kind(&self) -> ScreenKind {
        ScreenKind::Page
    }

    /// Returns when a new view is next needed, as for a clock. The animation of a move needs none.
    fn next_frame(&self, _now: Timestamp) -> Option<Timestamp> {
        None
    }

    /// Runs once, before the first update.
    fn opened(&mut self, _cx: &mut Context) {}

    /// Runs when the screen above this one has closed.
    fn uncovered(&mut self, _cx: &mut Context) {}

    /// Returns a screen to open without waiting for a key. It is asked after each update.
    fn redirect(&mut self, _cx: &Context) -> Option<Route> {
        None
    }

    /// Returns the player who is chosen or shown. `p` opens their profile.
    fn chosen_player(&self) -> Option<PlayerId> {
        None
    }

    /// Returns the text that `c` copies, and that the mouse can select.
    fn text_to_copy(&self) -> Option<&str> {
        None
    }

    /// Whether the mouse is left to the terminal for selecting from the start, and not only after a
    /// drag.
    fn is_for_copying(&self) -> bool {
        true
    }

    /// Whether a game is being shown, so that a player who presses no key is not idle.
    fn is_showing_game(&self) -> bool {
        false
    }

    /// Ends this screen's game, and starts the next if there can be one. [`Action::EndGame`] calls
    /// it.
    fn end_game(&mut self, _cx: &mut Context) {}

    /// Whether this game needs the screens above it closed, so that it is seen.
    fn needs_attention(&mut self, _cx: &Context) -> bool {
        false
    }

    /// Returns what the player must know of this game while other screens hide it.
    fn notice_when_hidden(&self, _now: Timestamp) -> Option<Text> {
        None
    }

    /// Whether leaving this game would cost a race.
    fn is_racing(&self, _now: Timestamp) -> bool {
        false
    }

    /// Returns what to print of this game when the session ends.
    fn exit_summary(&self, _cx: &Context) -> Option<ExitSummary> {
        None
    }
}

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
    /// Asks a question first. [`Action::if_confirmed`] makes this.
    Ask(Question, Box<Action>),
    /// Has the screen end its game, or start the next.
    EndGame,
    UseAzerty,
    Quit,
    /// Goes back to the player's own game, while their offer to this player or to anyone is open.
    AwaitRival(Option<PlayerId>),
    /// Waits for the database first. [`Action::run`] makes this.
    Run(BoxFuture<'static, Result<Action, RequestError>>),
}

impl Action {
    /// Takes this action only if the player says yes.
    pub fn if_confirmed(self, question: Question) -> Action {
        Action::Ask(question, Box::new(self))
    }

    /// Asks first, if the key for this action has come in the midst of moves. It suits a screen
    /// that can appear under a player's fingers.
    pub fn unless_brushed(self, cx: &Context, title: Message) -> Action {
        if cx.has_just_moved() {
            self.if_confirmed(Question::new(title, Message::AskBrushedText))
        } else {
            self
        }
    }

    /// Runs something that waits for the database, and then takes the action that it returns, or
    /// shows its error. Meanwhile the screen is still drawn, and keys wait.
    pub fn run(
        task: impl Future<Output = Result<Action, RequestError>> + Send + 'static,
    ) -> Action {
        Action::Run(task.boxed())
    }

    /// Runs a request of the player's as [`Action::run`] does, and stays on the screen.
    pub fn call<F>(cx: &Context, request: impl FnOnce(Arc<PlayerSession>) -> F) -> Action
    where
        F: Future<Output = Result<(), RequestError>> + Send + 'static,
    {
        Action::run(request(cx.session().clone()).map_ok(|()| Action::Stay))
    }
}

const YES: KeyHint = KeyHint::letter("y", Message::KeyYes);
const NO: KeyHint = KeyHint::letter("n", Message::KeyNo);
const ANSWERS: KeyHints = &[YES, NO];
const INVITATION_ANSWERS: KeyHints = &[YES, NO, keys::BLOCK];

/// A question on a card. Only `y` says yes, so that a stray key commits a player to nothing.
pub(super) struct Question {
    title: Text,
    text: Text,
    /// The player whom `b` blocks.
    inviter: Option<PlayerId>,
}

impl Question {
    pub fn new(title: impl Into<Text>, text: impl Into<Text>) -> Question {
        Question {
            title: title.into(),
            text: text.into(),
            inviter: None,
        }
    }

    pub fn new_game() -> Question {
        Question::new(Message::AskNewGame, Message::AskNewGameText)
    }

    pub fn use_azerty() -> Question {
        Question::new(Message::AskAzerty, Message::AskAzertyText)
    }

    pub fn with_inviter(self, inviter: Option<PlayerId>) -> Question {
        Question { inviter, ..self }
    }

    pub fn inviter(&self) -> Option<PlayerId> {
        self.inviter
    }

    pub fn view(&self, frame: &mut Frame) {
        let answers = self.inviter.map_or(ANSWERS, |_| INVITATION_ANSWERS);
        popup::view(frame, self.title.clone(), self.text.clone(), answers);
    }
}
