//! The screens for one's own player: settings, a new name, and a code that links another key.

use ratatui::layout::Rect;

use super::prelude::*;
use crate::game::{Direction, value_of};
use crate::model::accounts::{Name, Preferences};
use crate::service::accounts::{self, link};
use crate::term::SolidBox;
use crate::text::preferences::Preference;
use crate::text::table::{Medium, Table, Tone};
use crate::tui::components::{Prompt, PromptText, SelectList, TextPage, neighbour};
use crate::tui::layout::below;

const KEYS: KeyHints = &[
    keys::CHOOSE,
    KeyHint::enter(Message::KeyChange),
    keys::BACK,
    keys::QUIT,
];
const SAMPLE_WIDTH: u16 = 6;
const SAMPLE_HEIGHT: u16 = 3;
/// A shorter page has no room for the tiles above the list.
const MIN_HEIGHT_FOR_SAMPLES: u16 = 14;

#[derive(Clone, Copy)]
enum SettingsRow {
    Name,
    Preference(Preference),
    /// Privacy is stored in the profile, so that other servers see it at once.
    Privacy,
    Link,
}

struct SettingsScreen {
    rows: SelectList<SettingsRow>,
    preferences: Preferences,
    is_private: bool,
}

pub(crate) fn open_settings() -> impl Screen {
    let mut rows = vec![SettingsRow::Name];
    rows.extend(Preference::ALL.map(SettingsRow::Preference));
    rows.extend([SettingsRow::Privacy, SettingsRow::Link]);
    SettingsScreen {
        rows: SelectList::new(rows),
        preferences: Preferences::default(),
        is_private: false,
    }
}

impl Screen for SettingsScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        let side = match (key, key.direction()) {
            (Key::Enter | Key::Char(' '), _) => Direction::Right,
            (_, Some(side @ (Direction::Left | Direction::Right))) => side,
            _ => return self.rows.input(key),
        };
        match *self.rows.chosen()? {
            SettingsRow::Preference(preference) => {
                change(preference, side, cx);
                Some(Action::Stay)
            }
            SettingsRow::Privacy => Some(Action::run(toggle_privacy(cx.session().clone()))),
            SettingsRow::Name => (key == Key::Enter).then_some(Action::Open(Route::Rename)),
            SettingsRow::Link => (key == Key::Enter).then_some(Action::Open(Route::Link)),
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.preferences = cx.preferences();
        self.is_private = cx.is_private();
        let area = cx.page_body();
        let rows_above = if has_samples(area) {
            SAMPLE_HEIGHT + 1
        } else {
            0
        };
        self.rows.place(below(area, rows_above));
    }

    fn view(&self, frame: &mut Frame) {
        let area = frame.page(Labels::new(Message::TitleSettings, KEYS));
        if has_samples(area) {
            view_samples(frame, area);
        }
        let name = &frame.info().name;
        self.rows.view(frame, |rows| {
            let rows = Vec::from_iter(rows.iter().map(|&row| self.describe(row, name)));
            Table::of(Medium::Screen, &rows)
                .text("", |(_, (label, _))| *label)
                .text("", |(value, _)| value.clone())
                .tone(Tone::Good)
                .at_least(12)
                .description(|(_, (_, description))| *description)
                .build()
        });
    }
}

impl SettingsScreen {
    /// Returns a row's value, with its label and its description.
    fn describe(&self, row: SettingsRow, name: &Name) -> (Text, (Message, Message)) {
        match row {
            SettingsRow::Name => (name.into(), (Message::SettingName, Message::AboutName)),
            SettingsRow::Link => (Text::EMPTY, (Message::SettingLink, Message::AboutLink)),
            SettingsRow::Preference(preference) => (
                preference.current(self.preferences).label,
                preference.label_and_description(),
            ),
            SettingsRow::Privacy if self.is_private => (
                Message::ValuePrivate.into(),
                (Message::SettingPrivacy, Message::AboutPrivate),
            ),
            SettingsRow::Privacy => (
                Message::ValuePublic.into(),
                (Message::SettingPrivacy, Message::AboutPublic),
            ),
        }
    }
}

/// Gives a preference its next value, or with [`Direction::Left`] its previous one.
fn change(preference: Preference, side: Direction, cx: &mut Context) {
    let changes: Vec<_> = preference
        .choices()
        .iter()
        .map(|choice| choice.change)
        .collect();
    let current = preference.current(accounts::preferences(cx.session()));
    cx.change_preference(neighbour(&changes, current.change, side));
}

async fn toggle_privacy(session: Arc<PlayerSession>) -> Result<Action, RequestError> {
    let is_private = accounts::profile(&session).private;
    accounts::set_private(&session, !is_private).await?;
    Ok(Action::Stay)
}

fn has_samples(area: Rect) -> bool {
    area.height >= MIN_HEIGHT_FOR_SAMPLES
}

fn view_samples(frame: &mut Frame, area: Rect) {
    for index in 0..area.width / SAMPLE_WIDTH {
        let exponent = index as u8 + 1;
        let label = value_of(exponent).to_string();
        let tile = SolidBox::labelled(frame.theme().tile(exponent), label.into());
        let x = area.x + index * SAMPLE_WIDTH;
        frame.add(tile, Rect::new(x, area.y, SAMPLE_WIDTH, SAMPLE_HEIGHT));
    }
}

const TEXT: PromptText = PromptText {
    title: Message::TitleName,
    question: Message::NameQuestion,
    hint: Message::NameHint,
};

pub(crate) fn open_rename() -> impl Screen {
    Prompt::new(&TEXT, rename)
}

fn rename(text: &str, cx: &mut Context) -> Action {
    let session = cx.session().clone();
    let text = text.to_owned();
    Action::run(async move {
        let name = accounts::rename(&session, &text).await?;
        Ok(Action::ReturnToGame(
            Message::NameChanged.with("name", &name),
        ))
    })
}

/// Opens the page with a link code. `ssh` is the command that connects to this site.
pub(crate) async fn open_link(
    session: Arc<PlayerSession>,
    ssh: String,
) -> Result<impl Screen, RequestError> {
    let code = link::make_code(&session).await?;
    let name = accounts::profile(&session).name;
    Ok(TextPage::new(Message::TitleLink)
        .paragraph(StyleRole::Plain, Message::LinkInstruction)
        .gap()
        .paragraph_to_copy(StyleRole::Accent, format!("{ssh} link {code}"))
        .gap()
        .paragraph(StyleRole::Plain, Message::LinkEffect.with("name", &name))
        .gap()
        .paragraph(StyleRole::Faint, Message::LinkCommands))
}
