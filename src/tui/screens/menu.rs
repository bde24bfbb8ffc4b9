//! The menu, which lists everywhere to go, and the list of modes.

use ratatui::layout::Rect;

use super::prelude::*;
use crate::game::{Direction, Game, Mode, Seed};
use crate::model::races::ListedEvent;
use crate::model::rankings::Category;
use crate::service::play::{self, live_list};
use crate::service::{accounts, races, rankings};
use crate::term::SolidBox;
use crate::text::format::roughly;
use crate::text::play::word_for;
use crate::text::table::{Medium, Table, Tone};
use crate::text::{events, names};
use crate::tui::components::{SelectList, view_preview};
use crate::tui::layout::below;

const KEYS: KeyHints = &[
    keys::CHOOSE,
    KeyHint::enter(Message::KeyOpen),
    keys::BACK,
    keys::QUIT,
];

/// The logo's digits, each with the exponent of the tile whose colour it has.
const LOGO: [(&str, u8); 4] = [("2", 1), ("0", 3), ("4", 5), ("8", 9)];
/// A shorter page has no room for the logo above the entries.
const MIN_HEIGHT_FOR_LOGO: u16 = 26;
const LOGO_ROWS: u16 = 6;

struct MenuEntry {
    label: Text,
    state: Text,
    description: Text,
    route: Route,
}

impl MenuEntry {
    fn new(label: impl Into<Text>, description: impl Into<Text>, route: Route) -> MenuEntry {
        MenuEntry {
            label: label.into(),
            state: Text::EMPTY,
            description: description.into(),
            route,
        }
    }

    fn with_state(self, state: impl Into<Text>) -> MenuEntry {
        let state = state.into();
        MenuEntry { state, ..self }
    }
}

struct MenuScreen {
    title: Message,
    entries: SelectList<MenuEntry>,
}

/// Opens the menu. A newcomer has just been told that this is the way to change their name, and so
/// starts at that entry.
pub(crate) async fn open(
    session: Arc<PlayerSession>,
    is_newcomer: bool,
) -> Result<impl Screen, RequestError> {
    let mut entries = SelectList::new(Vec::new());
    entries.add_group(Message::MenuPlay, entries_to_play(&session).await);
    entries.add_group(Message::MenuCompete, entries_to_compete(&session));
    entries.add_group(
        Message::MenuEvents,
        event_entries(&session).into_iter().take(1),
    );
    entries.add_group(Message::MenuYou, own_entries(&session));
    if is_newcomer {
        entries.choose(|entry| matches!(entry.route, Route::Settings));
    }
    let title = Message::TitleMenu;
    Ok(MenuScreen { title, entries })
}

pub(crate) fn open_races(session: &PlayerSession) -> impl Screen + use<> {
    let mut entries = SelectList::new(vec![
        MenuEntry::new(
            Message::MenuQuickMatch,
            Message::AboutQuickMatch,
            Route::FindRival(None),
        ),
        MenuEntry::new(Message::MenuRoom, Message::AboutRoom, Route::RoomPrompt),
        MenuEntry::new(
            Message::MenuChallenges,
            Message::AboutChallenges,
            Route::Challenges,
        ),
        MenuEntry::new(
            Message::MenuLeague,
            Message::AboutLeague,
            Route::LeaguePrompt,
        ),
    ]);
    entries.add_group(Message::MenuEvents, event_entries(session));
    let title = Message::ModeRace;
    MenuScreen { title, entries }
}

/// Lists the events, nearest first. An open one leads to its lobby, and any other to its room.
fn event_entries(session: &PlayerSession) -> Vec<MenuEntry> {
    let services = session.services();
    let entry = |event: ListedEvent| {
        let room = event.plan.room.clone();
        let route = match event.open_evening {
            Some(_) => Route::lobby(room),
            None => Route::WatchRoom(room),
        };
        MenuEntry::new(
            event.plan.room.to_string(),
            events::rounds_and_format(&event.plan),
            route,
        )
        .with_state(events::when_briefly(
            &event,
            services.settings().zone(),
            services.now(),
        ))
    };
    races::events::nearest_first(session.viewer())
        .into_iter()
        .map(entry)
        .collect()
}

async fn entries_to_play(session: &PlayerSession) -> [MenuEntry; 4] {
    let mode = accounts::preferences(session).mode;
    let practice = Route::Practice(Game::new(mode, play::random_seed()));
    [
        MenuEntry::new(Message::MenuModes, Message::AboutModes, Route::Modes)
            .with_state(names::mode(mode)),
        MenuEntry::new(Message::MenuDaily, Message::AboutDaily, Route::Daily)
            .with_state(word_for(rankings::daily_state(session.viewer()).await)),
        MenuEntry::new(Message::MenuPractice, Message::AboutPractice, practice),
        MenuEntry::new(Message::MenuPuzzles, Message::AboutPuzzles, Route::Puzzle),
    ]
}

fn entries_to_compete(session: &PlayerSession) -> [MenuEntry; 3] {
    let category = Category::Solo(accounts::preferences(session).mode);
    let id = category.main(session.services().now().day());
    let placing = rankings::own_rank(session.viewer(), id).placing();
    let rank = placing.map(|placing| names::with_placing(Message::RankOf, placing));

    let others = live_list::count_of_others(session.viewer());
    let playing = Some(others).filter(|&count| count > 0);
    let playing = playing.map(|count| Message::HeaderPlaying.with("count", roughly(count)));
    [
        MenuEntry::new(Message::MenuRace, Message::AboutRace, Route::RaceMenu),
        MenuEntry::new(Message::MenuWatch, Message::AboutWatch, Route::LiveGames)
            .with_state(playing),
        MenuEntry::new(
            Message::MenuLeaderboard,
            Message::AboutLeaderboard,
            Route::Leaderboard,
        )
        .with_state(rank),
    ]
}

fn own_entries(session: &PlayerSession) -> [MenuEntry; 3] {
    [
        MenuEntry::new(
            Message::MenuProfile,
            Message::AboutProfile,
            Route::Profile(session.player()),
        ),
        MenuEntry::new(Message::MenuMyGames, Message::AboutMyGames, Route::MyGames),
        MenuEntry::new(
            Message::MenuSettings,
            Message::AboutSettings,
            Route::Settings,
        )
        .with_state(&accounts::profile(session).name),
    ]
}

impl Screen for MenuScreen {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        match key.lowercase() {
            Key::Char('m') => Some(Action::Back),
            Key::Enter => Some(Action::Open(self.entries.chosen()?.route.clone())),
            _ => self.entries.input(key),
        }
    }

    fn update(&mut self, cx: &mut Context) {
        let area = cx.page_body();
        let rows_above = if has_logo(area) { LOGO_ROWS } else { 0 };
        self.entries.place(below(area, rows_above));
    }

    fn view(&self, frame: &mut Frame) {
        let area = frame.page(Labels::new(self.title, KEYS));
        if has_logo(area) {
            view_logo(frame, area);
        }
        self.entries.view(frame, |entries| {
            Table::of(Medium::Screen, entries)
                .text("", |entry| entry.label.clone())
                .text("", |entry| entry.state.clone())
                .minor()
                .tone(Tone::Good)
                .description(|entry| entry.description.clone())
                .build()
        });
    }
}

fn has_logo(area: Rect) -> bool {
    area.height >= MIN_HEIGHT_FOR_LOGO
}

fn view_logo(frame: &mut Frame, area: Rect) {
    let height = LOGO_ROWS - 1;
    let width = (2 * height + 1).min(area.width / 4 - 2);
    let mut fonts = frame.info().surface.fonts.iter().copied();
    let font = fonts.find(|font| font.size_of(1).height + 2 <= height);
    for (index, (digit, exponent)) in (0..).zip(LOGO) {
        let mut tile = SolidBox::labelled(frame.theme().tile(exponent), digit.into());
        tile.font = font.unwrap_or_default();
        let x = area.x + index * (width + 2);
        frame.add(tile, Rect::new(x, area.y, width, height));
    }
}

const MODE_KEYS: KeyHints = &[keys::CHOOSE, KeyHint::enter(Message::KeyPlay), keys::BACK];
/// Above the preview are the note and the list, with their gaps.
const ROWS_ABOVE_PREVIEW: u16 = 9;
const ROWS_FOR_RULES: u16 = 3;
/// A narrower page has the rules below the list, and not in it.
const WIDE_PAGE: u16 = 64;

struct ModesScreen {
    modes: SelectList<Mode>,
}

pub(crate) fn open_modes(cx: &Context) -> impl Screen + use<> {
    let last_played = accounts::preferences(cx.session()).mode;
    let mut modes = SelectList::new(Mode::ALL.to_vec());
    modes.choose(|&mode| mode == last_played);
    ModesScreen { modes }
}

impl Screen for ModesScreen {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        match key {
            Key::Enter => Some(Action::Open(Route::Play(self.modes.chosen().copied()))),
            _ => self.modes.input(key),
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.modes.place(below(cx.page_body(), 2));
    }

    fn view(&self, frame: &mut Frame) {
        let area = frame.page(Labels::new(Message::TitleModes, MODE_KEYS));
        frame.text(area, StyleRole::Faint, Message::ModesNote);
        self.modes.view(frame, |modes| {
            Table::of(Medium::Screen, modes)
                .text("", |&mode| names::mode(mode))
                .at_least(8)
                .description(|&mode| names::rules(Category::Solo(mode)))
                .build()
        });
        if let Some(&mode) = self.modes.chosen() {
            let rules = if area.width < WIDE_PAGE {
                ROWS_FOR_RULES
            } else {
                0
            };
            view_preview(
                frame,
                below(area, ROWS_ABOVE_PREVIEW + rules),
                &sample_game(mode),
            );
        }
    }
}

/// Plays the same few moves each time, to show what a mode looks like.
fn sample_game(mode: Mode) -> Game {
    use Direction::{Down, Left, Right};
    let mut game = Game::new(mode, Seed::from([0; 32]));
    let moves = [Down, Left, Down, Right].into_iter().cycle();
    for direction in moves.take(mode.size().pow(3)) {
        game.play(direction);
    }
    game
}
