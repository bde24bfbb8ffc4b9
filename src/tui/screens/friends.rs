//! The list of those whom the player follows.

use super::prelude::*;
use crate::service::friends::{self, ListedPlayer};
use crate::tui::components::{Loading, SelectList, TableColumn};

const KEYS: KeyHints = &[
    hint::CHOOSE,
    KeyHint::enter(Message::KeyProfile),
    hint::INVITE,
    hint::BACK,
];
const COLUMNS: &[TableColumn] = &[TableColumn::TEXT.headed(Message::LabelPlayer)];

struct FriendsScreen {
    friends: SelectList<ListedPlayer>,
    reading: Loading<Vec<ListedPlayer>>,
}

pub(crate) async fn open(session: Arc<PlayerSession>) -> Result<impl Screen, RequestError> {
    let friends = friends::list(session.viewer()).await?;
    Ok(FriendsScreen {
        friends: SelectList::new(COLUMNS, friends).when_empty(Message::FriendsEmpty),
        reading: Loading::default(),
    })
}

impl Screen for FriendsScreen {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        match key.lowercase() {
            Key::Enter => Some(Action::Open(Route::Profile(self.chosen_player()?))),
            Key::Char('r') => Some(Action::Open(Route::FindRival(Some(self.chosen_player()?)))),
            _ => self.friends.input(key),
        }
    }

    fn choose_row(&mut self, index: usize) {
        self.friends.choose_row(index);
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        Some(self.friends.chosen()?.player)
    }

    /// The player may have stopped following someone on their profile.
    fn uncovered(&mut self, cx: &mut Context) {
        let session = cx.session().clone();
        self.reading
            .start(cx, async move { friends::list(session.viewer()).await });
    }

    fn update(&mut self, cx: &mut Context) {
        if let Some(Ok(friends)) = self.reading.take() {
            self.friends.replace_items(friends);
        }
        self.friends.place(cx.page_body());
    }

    fn view(&self, frame: &mut Frame) {
        frame.page(Labels::new(Message::TitleFriends, KEYS));
        self.friends
            .view(frame, |friend| vec![Text::from(&friend.name)]);
    }
}
