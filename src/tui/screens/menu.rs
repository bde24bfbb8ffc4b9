//! The menu: everywhere to go, and the player's settings.

use ratatui::layout::Rect;

use super::prelude::*;
use crate::game::{Direction, Game};
use crate::model::player::{ColourDepth, KeyLayout, PreferenceChange, Preferences, ThemeName};
use crate::service::{account, seeds};
use crate::tui::components::{ListFormat, ListRow, SelectList, neighbour};
use crate::tui::layout::below;
use crate::tui::widgets::TileStyler;

const KEYS: KeyHints = &[
    ("↑↓", "choose"),
    ("Enter", "open or change"),
    ("Esc", "back"),
    ("q", "quit"),
];
const LIST: ListFormat = ListFormat {
    label_width: 16,
    headings: None,
    when_empty: "",
};

const ENTRIES: [MenuEntry; 16] = [
    MenuEntry::Open("Modes", "classic, 3x3, 5x5, 6x6, retro, step", Route::Modes),
    MenuEntry::Open(
        "Daily",
        "the same tiles for everyone, one attempt",
        Route::Daily,
    ),
    MenuEntry::Open(
        "Race",
        "three minutes against whoever is here",
        Route::lobby(None),
    ),
    MenuEntry::Open("Race friends", "in a room of your own", Route::RoomPrompt),
    MenuEntry::Open(
        "Challenges",
        "run a past race against its ghosts",
        Route::Challenges,
    ),
    MenuEntry::Practice,
    MenuEntry::Open("Watch", "games being played now", Route::LiveGames),
    MenuEntry::Open(
        "Leaderboard",
        "by mode, all time and this week",
        Route::Leaderboard,
    ),
    MenuEntry::Open(
        "My games",
        "your record, replays and reviews",
        Route::MyGames,
    ),
    MenuEntry::Name,
    MenuEntry::Setting(MenuSetting::Theme),
    MenuEntry::Setting(MenuSetting::Colours),
    MenuEntry::Setting(MenuSetting::Animation),
    MenuEntry::Setting(MenuSetting::Keys),
    MenuEntry::Setting(MenuSetting::Privacy),
    MenuEntry::Open("Link", "play as yourself from another machine", Route::Link),
];
const THEMES: [ThemeName; 3] = [ThemeName::Dark, ThemeName::Light, ThemeName::ColourBlind];
const KEY_LAYOUTS: [KeyLayout; 2] = [KeyLayout::Qwerty, KeyLayout::Azerty];
const DEPTHS: [Option<ColourDepth>; 5] = [
    None,
    Some(ColourDepth::True),
    Some(ColourDepth::Indexed),
    Some(ColourDepth::Sixteen),
    Some(ColourDepth::Mono),
];

const SAMPLE_TILE_WIDTH: u16 = 6;
/// The row of sample tiles, and the gap below it.
const SAMPLE_ROWS: u16 = 2;

#[derive(Clone)]
enum MenuEntry {
    /// A label, a description, and where it leads.
    Open(&'static str, &'static str, Route),
    Practice,
    Name,
    Setting(MenuSetting),
}

#[derive(Clone, Copy)]
enum MenuSetting {
    Theme,
    Colours,
    Animation,
    Keys,
    Privacy,
}

struct MenuScreen {
    entries: SelectList<MenuEntry>,
    detected_depth: ColourDepth,
    preferences: Preferences,
    wants_animation: bool,
    is_private: bool,
}

pub(crate) fn open(cx: &Context) -> impl Screen + use<> {
    let mut entries = SelectList::new(&LIST, ENTRIES.to_vec());
    // A newcomer has just been told that m is the way to change their name.
    if cx.notices().is_welcoming() {
        entries.choose(|entry| matches!(entry, MenuEntry::Name));
    }
    MenuScreen {
        entries,
        detected_depth: cx.capabilities().depth(),
        preferences: cx.preferences(),
        wants_animation: cx.wants_animation(),
        is_private: cx.is_private(),
    }
}

impl Screen for MenuScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        match (key.lowercase(), key.direction(), self.entries.chosen()?) {
            (Key::Char('m'), ..) => Some(Action::Back),
            (Key::Enter, _, entry) => Some(activate(entry, cx)),
            (
                _,
                Some(side @ (Direction::Left | Direction::Right)),
                &MenuEntry::Setting(setting),
            ) => Some(change(setting, side, cx)),
            _ => self.entries.input(key),
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.preferences = cx.preferences();
        self.wants_animation = cx.wants_animation();
        self.is_private = cx.is_private();
        let area = cx.page_body();
        self.entries.place(if has_room_for_samples(area) {
            below(area, SAMPLE_ROWS)
        } else {
            area
        });
    }

    fn view(&self, frame: &mut Frame) {
        let area = frame.page(Labels::new("menu", KEYS));
        if has_room_for_samples(area) {
            view_sample_tiles(frame, area);
        }
        let name = &frame.info().name;
        self.entries.view(frame, |entry| match *entry {
            MenuEntry::Open(label, description, _) => ListRow::new(label, description),
            MenuEntry::Practice => ListRow::new("Practice", "unranked, with undo and hints"),
            MenuEntry::Name => ListRow::new("Name", name.as_str()),
            MenuEntry::Setting(setting) => self.setting_row(setting),
        });
    }
}

impl MenuScreen {
    fn setting_row(&self, setting: MenuSetting) -> ListRow {
        match setting {
            MenuSetting::Theme => ListRow::new("Theme", theme_name(self.preferences.theme)),
            MenuSetting::Colours => match self.preferences.depth {
                Some(depth) => ListRow::new("Colours", depth_name(depth)),
                None => ListRow::new(
                    "Colours",
                    format!("automatic ({})", depth_name(self.detected_depth)),
                ),
            },
            MenuSetting::Animation if self.wants_animation => ListRow::new("Animation", "on"),
            MenuSetting::Animation => ListRow::new("Animation", "off"),
            MenuSetting::Keys => match self.preferences.keys {
                KeyLayout::Qwerty => ListRow::new("Keys", "QWERTY: wasd moves"),
                KeyLayout::Azerty => ListRow::new("Keys", "AZERTY: zqsd moves"),
            },
            MenuSetting::Privacy if self.is_private => {
                ListRow::new("Privacy", "private: nobody can watch you")
            }
            MenuSetting::Privacy => ListRow::new("Privacy", "public: others can watch you"),
        }
    }
}

fn activate(entry: &MenuEntry, cx: &mut Context) -> Action {
    match entry {
        MenuEntry::Open(.., route) => Action::Open(route.clone()),
        MenuEntry::Practice => {
            let last_played = account::preferences(cx.session()).mode;
            Action::Open(Route::Practice(Game::new(
                last_played,
                seeds::random_seed(),
            )))
        }
        MenuEntry::Name => Action::Open(Route::Rename),
        MenuEntry::Setting(setting) => change(*setting, Direction::Right, cx),
    }
}

/// Gives a setting its next value, or with [`Direction::Left`] its previous one.
fn change(setting: MenuSetting, side: Direction, cx: &mut Context) -> Action {
    let session = cx.session().clone();
    let current = account::preferences(&session);
    let change = match setting {
        MenuSetting::Theme => PreferenceChange::Theme(neighbour(&THEMES, current.theme, side)),
        MenuSetting::Colours => PreferenceChange::Depth(neighbour(&DEPTHS, current.depth, side)),
        MenuSetting::Animation => {
            let is_on = current.animation.unwrap_or(cx.wants_animation());
            PreferenceChange::Animation(!is_on)
        }
        MenuSetting::Keys => PreferenceChange::Keys(neighbour(&KEY_LAYOUTS, current.keys, side)),
        MenuSetting::Privacy => return Action::run(toggle_privacy(session)),
    };
    cx.change_preference(change);
    Action::Stay
}

async fn toggle_privacy(session: Arc<PlayerSession>) -> Result<Action, RequestError> {
    let is_private = account::profile(&session).private;
    account::set_private(&session, !is_private).await?;
    Ok(Action::Stay)
}

fn has_room_for_samples(area: Rect) -> bool {
    area.height >= ENTRIES.len() as u16 + SAMPLE_ROWS
}

/// A row of tiles that shows the theme.
fn view_sample_tiles(frame: &mut Frame, area: Rect) {
    let tiles = TileStyler::new(frame.theme(), SAMPLE_TILE_WIDTH);
    for index in 0..area.width / SAMPLE_TILE_WIDTH {
        let tile_area = Rect::new(
            area.x + index * SAMPLE_TILE_WIDTH,
            area.y,
            SAMPLE_TILE_WIDTH,
            1,
        );
        frame.render_solid(tiles.tile(index as u8 + 1), tile_area);
    }
}

fn theme_name(theme: ThemeName) -> &'static str {
    match theme {
        ThemeName::Dark => "dark",
        ThemeName::Light => "light",
        ThemeName::ColourBlind => "colour-blind",
    }
}

fn depth_name(depth: ColourDepth) -> &'static str {
    match depth {
        ColourDepth::True => "true colour",
        ColourDepth::Indexed => "256",
        ColourDepth::Sixteen => "16",
        ColourDepth::Mono => "none",
    }
}
