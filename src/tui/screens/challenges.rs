//! The list of recent races, each of which can be run as a challenge.

use super::prelude::*;
use crate::model::listing::PastRace;
use crate::service::race::ghosts;
use crate::text::names;
use crate::tui::components::{SelectList, TableColumn};

const KEYS: KeyHints = &[
    hint::CHOOSE,
    KeyHint::enter(Message::KeyRun),
    hint::PROFILE,
    hint::BACK,
    hint::QUIT,
];
const COLUMNS: &[TableColumn] = &[
    TableColumn::NUMBER.headed(Message::LabelToBeat),
    TableColumn::TEXT.headed(Message::LabelPlayer),
    TableColumn::TEXT.headed(Message::LabelRoom).minor(),
    TableColumn::TEXT.headed(Message::LabelCode).minor(),
    TableColumn::TEXT.minor().styled(StyleRole::Good),
    TableColumn::TEXT.headed(Message::LabelStarted).minor(),
];

struct ChallengesScreen {
    races: SelectList<PastRace>,
}

pub(crate) async fn open(session: Arc<PlayerSession>) -> Result<impl Screen, RequestError> {
    let races = ghosts::recent(session.viewer()).await?;
    Ok(ChallengesScreen {
        races: SelectList::new(COLUMNS, races).when_empty(Message::ChallengesEmpty),
    })
}

impl Screen for ChallengesScreen {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        match key {
            Key::Enter => Some(Action::Open(Route::Challenge(self.races.chosen()?.race.id))),
            _ => self.races.input(key),
        }
    }

    fn choose_row(&mut self, index: usize) {
        self.races.choose_row(index);
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        self.races.chosen()?.best.player()
    }

    fn update(&mut self, cx: &mut Context) {
        self.races.place(cx.page_body());
    }

    fn view(&self, frame: &mut Frame) {
        frame.page(Labels::new(Message::TitleChallenges, KEYS));
        self.races.view(frame, cells);
    }
}

fn cells(past: &PastRace) -> Vec<Text> {
    let PastRace { race, best, .. } = past;
    let room = match race.room() {
        Some(room) => room.to_string().into(),
        None => Text::from(Message::ChallengesQuickMatch),
    };
    let note = match past.attempted {
        true => Message::ChallengesAttempted.into(),
        false => Text::EMPTY,
    };
    let started = race.starts_at.unwrap_or_default().to_string();
    vec![
        best.game.score().into(),
        names::runner(best.role, &best.name),
        room,
        race.id.to_string().into(),
        note,
        started.into(),
    ]
}
