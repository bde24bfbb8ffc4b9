//! The menu, and the list of modes.

use ratatui::layout::Rect;

use super::chooser::Choices;
use super::{Action, Context, Screen};
use crate::game::{Direction, Game, Mode};
use crate::model::player::{ColourDepth, ThemeName};
use crate::service::seeds::random_seed as fresh_seed;
use crate::session::destination::{Route, Task};
use crate::ui::frame::below;
use crate::ui::help::describe;
use crate::ui::list::Item;
use crate::ui::{Key, Keys, Scene, StyleRole};

const THEMES: [ThemeName; 3] = [ThemeName::Dark, ThemeName::Light, ThemeName::ColourBlind];
const DEPTHS: [Option<ColourDepth>; 5] = [
    None,
    Some(ColourDepth::True),
    Some(ColourDepth::Indexed),
    Some(ColourDepth::Sixteen),
    Some(ColourDepth::Mono),
];

enum Entry {
    Open(&'static str, &'static str, Route),
    Practice,
    Name,
    ThemeName,
    Colours,
    Animation,
    Privacy,
}

struct Menu;

pub(in crate::session) fn open(cx: &Context) -> Box<dyn Screen> {
    let entries = vec![
        Entry::Open("Modes", "classic, 3x3, 5x5, 6x6, retro, step", Route::Modes),
        Entry::Open("Daily", "the same tiles for everyone, one attempt", Route::Daily),
        Entry::Open(
            "Race",
            "three minutes against whoever is here",
            Route::Race { room: None, rematch_of: 0 },
        ),
        Entry::Open("Race friends", "in a room of your own", Route::NameRoom),
        Entry::Open("Challenges", "run a past race against its ghosts", Route::Challenges),
        Entry::Practice,
        Entry::Open("Watch", "games being played now", Route::LiveGames),
        Entry::Open("Leaderboard", "by mode, all time and this week", Route::Leaderboard),
        Entry::Open("My games", "your record, replays and reviews", Route::MyGames),
        Entry::Name,
        Entry::ThemeName,
        Entry::Colours,
        Entry::Animation,
        Entry::Privacy,
        Entry::Open("Link", "play as yourself from another machine", Route::Link),
    ];
    // A newcomer has just been told that m is the way to rename.
    let name = entries.iter().position(|entry| cx.welcoming && matches!(entry, Entry::Name));
    Menu.screen(entries, name.unwrap_or(0))
}

fn cycle<T: Copy + PartialEq, const N: usize>(all: [T; N], current: &mut T, backwards: bool) {
    let place = all.iter().position(|option| option == current).unwrap_or(0);
    *current = all[(place + if backwards { N - 1 } else { 1 }) % N];
}

fn depth_name(depth: ColourDepth) -> &'static str {
    match depth {
        ColourDepth::True => "true colour",
        ColourDepth::Indexed => "256",
        ColourDepth::Sixteen => "16",
        ColourDepth::Mono => "none",
    }
}

impl Choices for Menu {
    type Choice = Entry;
    const TITLE: &'static str = "menu";
    const KEYS: Keys = &[("↑↓", "choose"), ("Enter", "open or change"), ("Esc", "back"), ("q", "quit")];
    const LABEL_WIDTH: u16 = 16;

    fn item(&self, entry: &Entry, cx: &Context) -> Item {
        let preferences = crate::service::account::preferences(&cx.visit);
        let (label, detail) = match entry {
            Entry::Open(label, detail, _) => (*label, *detail),
            Entry::Practice => ("Practice", "unranked, with undo and hints"),
            Entry::Name => ("Name", cx.name.as_str()),
            Entry::ThemeName => match preferences.theme {
                ThemeName::Dark => ("Theme", "dark"),
                ThemeName::Light => ("Theme", "light"),
                ThemeName::ColourBlind => ("Theme", "colour-blind"),
            },
            Entry::Colours => match preferences.depth {
                Some(depth) => ("Colours", depth_name(depth)),
                None => ("Colours", &*format!("automatic ({})", depth_name(cx.detected_depth()))),
            },
            Entry::Animation => ("Animation", if cx.animation { "on" } else { "off" }),
            Entry::Privacy => (
                "Privacy",
                if cx.private { "private: nobody can watch you" } else { "public: others can watch you" },
            ),
        };
        Item { label: label.to_owned(), detail: detail.to_owned() }
    }

    fn heading(&self, scene: &mut Scene, area: Rect, _: &[Entry]) -> Rect {
        scene.swatches(area)
    }

    fn key(&self, entry: &Entry, key: Key, cx: &mut Context) -> Option<Action> {
        if key.letter() == Some('m') {
            return Some(Action::Back);
        }
        let (opens, backwards) = (key == Key::Enter, key.direction() == Some(Direction::Left));
        if !opens && key.direction().is_none() {
            return None;
        }
        cx.refresh_next();
        match entry {
            Entry::Open(.., destination) if opens => return Some(Action::Open(destination.clone())),
            Entry::Practice if opens => {
                return Some(Action::Open(Route::Practice(Game::new(
                    crate::service::account::preferences(&cx.visit).mode,
                    fresh_seed(),
                ))));
            }
            Entry::Name if opens => return Some(Action::Open(Route::Rename)),
            Entry::Privacy => {
                return Some(Action::Do(Task::SetPrivate(
                    !crate::service::account::profile(&cx.visit).private,
                )));
            }
            Entry::ThemeName => crate::service::account::change_preferences(&cx.visit, |all| {
                cycle(THEMES, &mut all.theme, backwards)
            }),
            Entry::Colours => crate::service::account::change_preferences(&cx.visit, |all| {
                cycle(DEPTHS, &mut all.depth, backwards)
            }),
            Entry::Animation => crate::service::account::change_preferences(&cx.visit, |all| {
                all.animation = Some(!all.animation.unwrap_or(cx.animation))
            }),
            Entry::Open(..) | Entry::Practice | Entry::Name => {}
        }
        Some(Action::Stay)
    }
}

struct Modes;

pub(in crate::session) fn modes(cx: &Context) -> Box<dyn Screen> {
    let current = crate::service::account::preferences(&cx.visit).mode;
    Modes.screen(Mode::ALL.to_vec(), Mode::ALL.iter().position(|&mode| mode == current).unwrap_or(0))
}

impl Choices for Modes {
    type Choice = Mode;
    const TITLE: &'static str = "modes";
    const KEYS: Keys = &[("↑↓", "choose"), ("Enter", "play"), ("Esc", "back")];
    const LABEL_WIDTH: u16 = 9;

    fn heading(&self, scene: &mut Scene, area: Rect, _: &[Mode]) -> Rect {
        below(scene.paragraph(area, StyleRole::Faint, "Each keeps its own game."), 1)
    }

    fn item(&self, mode: &Mode, _: &Context) -> Item {
        Item { label: mode.to_string(), detail: describe(*mode).to_owned() }
    }

    fn key(&self, mode: &Mode, key: Key, _: &mut Context) -> Option<Action> {
        (key == Key::Enter).then_some(Action::Open(Route::Play(Some(*mode))))
    }
}
