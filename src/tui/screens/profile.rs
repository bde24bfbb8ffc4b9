//! A player's rating and races, and their record in each mode.

use ratatui::layout::{Alignment, Rect};

use super::prelude::*;
use crate::game::{Direction, value_of};
use crate::model::accounts::Name;
use crate::model::rankings::{Category, ModeStats, PlayerStats, RaceRecord};
use crate::service::friends::{self, ListedPlayer};
use crate::service::rankings;
use crate::text::format::{rating, stopwatch};
use crate::text::names;
use crate::tui::components::{bars, list, neighbour, view_figure};
use crate::tui::frame::MouseTarget;
use crate::tui::layout::{below, row, split_at, top};
use crate::tui::pending::Pending;
use crate::tui::widgets::progress_bar;

const MODE: KeyHint = KeyHint::several("←→", Message::KeyMode);
const FOLLOW: KeyHint = KeyHint::letter("f", Message::KeyFollow);
const UNFOLLOW: KeyHint = KeyHint::letter("f", Message::KeyUnfollow);
const UNBLOCK: KeyHint = KeyHint::letter("b", Message::KeyUnblock);
const WATCH: KeyHint = KeyHint::new("Enter", Key::Enter, Message::KeyWatch);
const FRIENDS: KeyHint = KeyHint::letter("f", Message::KeyFriends);
const NEWS: KeyHint = KeyHint::letter("n", Message::KeyNews);
const OWN_KEYS: KeyHints = &[FRIENDS, NEWS, MODE, keys::BACK];
const STRANGER_KEYS: KeyHints = &[FOLLOW, keys::INVITE, WATCH, MODE, keys::BLOCK, keys::BACK];
const FRIEND_KEYS: KeyHints = &[UNFOLLOW, keys::INVITE, WATCH, MODE, keys::BLOCK, keys::BACK];
const BLOCKED_KEYS: KeyHints = &[UNBLOCK, WATCH, MODE, keys::BACK];

/// A page of this size has two columns, and shows everything at once.
const MIN_WIDE_PAGE: (u16, u16) = (70, 16);
const RECORD_WIDTH: u16 = 48;
const RECORD_ROWS: u16 = 4;
const TILES_WIDTH: u16 = 38;
const COLUMN_GAP: u16 = 4;
const CHART_ROWS: u16 = 5;

/// On a narrow page, the sections come one below the other in this order.
const SECTIONS: [Section; 6] = [
    Section::Record,
    Section::RatingChart,
    Section::Mode,
    Section::Tiles,
    Section::Progress,
    Section::Accuracy,
];

#[derive(Clone, Copy)]
enum Section {
    Record,
    RatingChart,
    Mode,
    Tiles,
    Progress,
    Accuracy,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    Own,
    Stranger,
    Friend,
    Blocked,
}

struct ProfileScreen {
    player: PlayerId,
    name: Name,
    stats: PlayerStats,
    relation: Relation,
    /// A change that is being stored. It ends with the new relation, and what to say of that.
    changing_relation: Pending<Result<(Relation, Message), RequestError>>,
    /// The index of the shown mode among those that have been played.
    mode: usize,
    /// How many sections a narrow page has scrolled past.
    scrolled: usize,
}

/// Opens a profile at the mode of `category`, if that has been played.
pub(crate) async fn open(
    session: Arc<PlayerSession>,
    player: PlayerId,
    category: Category,
) -> Result<impl Screen, RequestError> {
    let viewer = session.viewer();
    let stats = rankings::profile(viewer, player).await?;
    let relation = relation_to(&session, player).await?;
    let mode = stats
        .modes
        .iter()
        .position(|stats| category == Category::Solo(stats.mode));
    Ok(ProfileScreen {
        player,
        name: viewer.name_of(player),
        stats,
        relation,
        changing_relation: Pending::default(),
        mode: mode.unwrap_or(0),
        scrolled: 0,
    })
}

async fn relation_to(session: &PlayerSession, player: PlayerId) -> Result<Relation, RequestError> {
    let is_among = |players: Vec<ListedPlayer>| players.iter().any(|it| it.player == player);
    Ok(if player == session.player() {
        Relation::Own
    } else if is_among(friends::blocked(session).await?) {
        Relation::Blocked
    } else if is_among(friends::list(session.viewer()).await?) {
        Relation::Friend
    } else {
        Relation::Stranger
    })
}

impl Screen for ProfileScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        let is_own = self.relation == Relation::Own;
        let is_open = matches!(self.relation, Relation::Stranger | Relation::Friend);
        match (key.lowercase(), key.direction()) {
            (Key::Char('p'), _) => return Some(Action::Back),
            (Key::Char('f'), _) if is_own => return Some(Action::Open(Route::Friends)),
            (Key::Char('n'), _) if is_own => return Some(Action::Open(Route::News)),
            (Key::Char('f'), _) if is_open => self.toggle_friend(cx),
            (Key::Char('b'), _) if !is_own => self.toggle_block(cx),
            (Key::Char('r'), _) if is_open => {
                let inviting = Action::Open(Route::FindRival(Some(self.player)));
                return Some(inviting.unless_brushed(cx, Message::AskInvite));
            }
            (Key::Enter, _) if !is_own => {
                return Some(Action::Open(Route::WatchNamed(self.name.to_string())));
            }
            (Key::ClickTab(index), _) => self.mode = index as usize,
            (_, Some(Direction::Up)) => self.scrolled = self.scrolled.saturating_sub(1),
            (_, Some(Direction::Down)) => {
                self.scrolled = (self.scrolled + 1).min(self.sections().count() - 1)
            }
            (_, Some(side)) => {
                let indices: Vec<_> = (0..self.stats.modes.len()).collect();
                self.mode = neighbour(&indices, self.mode, side);
            }
            _ => return None,
        }
        Some(Action::Stay)
    }

    fn update(&mut self, cx: &mut Context) {
        match self.changing_relation.take() {
            Some(Ok((relation, text))) => {
                self.relation = relation;
                cx.report_success(text.with("name", &self.name));
            }
            Some(Err(error)) => cx.show_error(&error),
            None => {}
        }
    }

    fn view(&self, frame: &mut Frame) {
        let keys = match self.relation {
            Relation::Own => OWN_KEYS,
            Relation::Stranger => STRANGER_KEYS,
            Relation::Friend => FRIEND_KEYS,
            Relation::Blocked => BLOCKED_KEYS,
        };
        let title = Message::TitleProfile.with("name", &self.name);
        let area = frame.page(Labels::new(title, keys));
        if area.width >= MIN_WIDE_PAGE.0 && area.height >= MIN_WIDE_PAGE.1 {
            self.view_wide(frame, area);
        } else {
            self.view_narrow(frame, area);
        }
    }
}

impl ProfileScreen {
    fn toggle_friend(&mut self, cx: &Context) {
        let player = self.player;
        let is_friend = self.relation == Relation::Friend;
        self.changing_relation
            .start(cx.session(), |session| async move {
                if is_friend {
                    friends::unfollow(&session, player).await?;
                    Ok((Relation::Stranger, Message::NoLongerFollowing))
                } else {
                    friends::follow(&session, player).await?;
                    Ok((Relation::Friend, Message::NowFollowing))
                }
            });
    }

    fn toggle_block(&mut self, cx: &Context) {
        let player = self.player;
        let is_blocked = self.relation == Relation::Blocked;
        self.changing_relation
            .start(cx.session(), |session| async move {
                if is_blocked {
                    friends::unblock(&session, player).await?;
                    Ok((
                        relation_to(&session, player).await?,
                        Message::NoLongerBlocking,
                    ))
                } else {
                    friends::block(&session, player).await?;
                    Ok((Relation::Blocked, Message::NowBlocking))
                }
            });
    }

    fn mode_stats(&self) -> Option<&ModeStats> {
        self.stats.modes.get(self.mode)
    }

    fn accuracies(&self) -> Vec<u32> {
        (self.mode_stats()).map_or(Vec::new(), |it| self.stats.accuracies_in(it.mode))
    }

    /// Lists the sections that have something to show.
    fn sections(&self) -> impl Iterator<Item = Section> {
        SECTIONS.into_iter().filter(|section| match section {
            Section::Record | Section::Mode => true,
            Section::RatingChart => self.stats.rating_history.len() >= MIN_BARS,
            Section::Tiles => self
                .mode_stats()
                .is_some_and(|stats| stats.exponents().next().is_some()),
            Section::Progress => self
                .mode_stats()
                .is_some_and(|stats| stats.progress.len() >= MIN_BARS),
            Section::Accuracy => !self.accuracies().is_empty(),
        })
    }

    fn view_wide(&self, frame: &mut Frame, area: Rect) {
        let (record, chart) = split_at(top(area, RECORD_ROWS), RECORD_WIDTH);
        view_record(frame, record, &self.stats);
        view_rating_chart(frame, chart, &self.stats.rating_history);

        let rest = self.view_tabs(frame, below(area, RECORD_ROWS + 1));
        let Some(stats) = self.mode_stats() else {
            return;
        };
        let (left, right) = split_at(rest, rest.width - TILES_WIDTH - COLUMN_GAP);
        let below_figures = view_mode_figures(frame, left, stats);
        let charts = top(below(below_figures, 1), 2 * CHART_ROWS);
        // The two charts share the room if both have something to show.
        let accuracies = self.accuracies();
        let shares = u16::from(!accuracies.is_empty());
        let has_progress = u16::from(stats.progress.len() >= MIN_BARS);
        let progress_rows = has_progress * charts.height / (1 + shares);
        view_progress(frame, top(charts, progress_rows), stats);
        view_accuracy(
            frame,
            top(below(charts, progress_rows), CHART_ROWS),
            &accuracies,
        );
        view_tiles(frame, split_at(right, COLUMN_GAP).1, stats);
    }

    fn view_narrow(&self, frame: &mut Frame, area: Rect) {
        let mut rest = area;
        let mut is_cut = false;
        let last = self.sections().count() - 1;
        for section in self.sections().skip(self.scrolled.min(last)) {
            is_cut = rest.height < CHART_ROWS;
            if is_cut {
                break;
            }
            rest = below(self.view_section(frame, rest, section), 1);
        }
        frame.scroll_with_wheel();
        if is_cut {
            frame.notice(StyleRole::Faint, Message::MoreBelow);
            frame.add_target(
                frame.layout().notice,
                MouseTarget::Key(Key::Arrow(Direction::Down)),
            );
        }
    }

    /// Draws a section, and returns what is left below it.
    fn view_section(&self, frame: &mut Frame, area: Rect, section: Section) -> Rect {
        let chart = top(area, CHART_ROWS);
        match (section, self.mode_stats()) {
            (Section::Record, _) => return view_record(frame, area, &self.stats),
            (Section::RatingChart, _) => {
                view_rating_chart(frame, chart, &self.stats.rating_history)
            }
            (Section::Mode, Some(stats)) => {
                let rest = self.view_tabs(frame, area);
                return view_mode_figures(frame, rest, stats);
            }
            (Section::Tiles, Some(stats)) => return view_tiles(frame, area, stats),
            (Section::Progress, Some(stats)) => view_progress(frame, chart, stats),
            (Section::Accuracy, _) => view_accuracy(frame, chart, &self.accuracies()),
            (_, None) => return self.view_tabs(frame, area),
        }
        below(area, CHART_ROWS)
    }

    /// Draws the tabs of the modes, and returns what is left below them.
    fn view_tabs(&self, frame: &mut Frame, area: Rect) -> Rect {
        if self.stats.modes.is_empty() {
            return frame.paragraph(area, StyleRole::Faint, Message::ProfileEmpty);
        }
        let names: Vec<_> = self
            .stats
            .modes
            .iter()
            .map(|stats| names::mode(stats.mode))
            .collect();
        list::view_tabs(frame, area, &names, self.mode);
        below(area, 2)
    }
}

/// Fewer bars than this show no trend.
const MIN_BARS: usize = 5;
const FIGURE_WIDTH: u16 = 12;
const TILE_WIDTH: u16 = 6;
const SHARE_WIDTH: u16 = 5;
const TIME_WIDTH: u16 = 10;
/// The lowest bar of a rating's chart stands for this many points, so that a small change looks small.
const LOWEST_BAR: u64 = 200;

fn view_record(frame: &mut Frame, area: Rect, stats: &PlayerStats) -> Rect {
    let RaceRecord { played, won } = stats.races;
    let strength = stats.rating.map(|rating| rating.strength);
    let mut figures = vec![
        (
            Message::LabelRating,
            strength.map_or(Message::NotYet.into(), |it| rating(it).into()),
        ),
        (
            Message::LabelRacesWon,
            Message::RankOf.with("rank", won).with("total", played),
        ),
        (
            Message::LabelStreak,
            Message::Days.with("count", stats.streak),
        ),
    ];
    if stats.against_viewer.played > 0 {
        let RaceRecord { played, won } = stats.against_viewer;
        let record = Message::RankOf.with("rank", played - won);
        figures.push((Message::LabelYourWins, record.with("total", played)));
    }
    if stats.puzzles.is_rated() {
        let strength = stats.puzzles.rating.strength;
        figures.push((Message::LabelPuzzles, rating(strength).into()));
    }
    view_figures(frame, area, figures)
}

fn view_mode_figures(frame: &mut Frame, area: Rect, stats: &ModeStats) -> Rect {
    let figures = vec![
        (Message::LabelGames, stats.games.into()),
        (Message::LabelBest, stats.best.into()),
        (
            Message::LabelMean,
            stats.mean.map_or(Message::NotYet.into(), Text::from),
        ),
    ];
    view_figures(frame, area, figures)
}

/// Draws as many figures side by side as fit.
fn view_figures(frame: &mut Frame, mut area: Rect, figures: Vec<(Message, Text)>) -> Rect {
    let across = (area.width + 2) / FIGURE_WIDTH;
    for line in figures.chunks(across.max(1).into()) {
        let mut rest = area;
        for (label, value) in line {
            let (column, after) = split_at(rest, FIGURE_WIDTH);
            view_figure(frame, column, *label, value.clone());
            rest = after;
        }
        area = below(area, 2);
    }
    area
}

fn view_rating_chart(frame: &mut Frame, area: Rect, history: &[i64]) {
    let shown = &history[history.len().saturating_sub(area.width.into())..];
    let (Some(&lowest), Some(&highest), MIN_BARS..) =
        (shown.iter().min(), shown.iter().max(), shown.len())
    else {
        return;
    };
    let height_of = |rating: &i64| Some(rating.abs_diff(lowest) + LOWEST_BAR);
    let caption = Message::RatingChart.with("low", lowest.to_string());
    let heights: Vec<_> = shown.iter().map(height_of).collect();
    view_chart(
        frame,
        area,
        &heights,
        caption.with("high", highest.to_string()),
    );
}

fn view_progress(frame: &mut Frame, area: Rect, stats: &ModeStats) {
    if stats.progress.len() >= MIN_BARS {
        let scores: Vec<_> = stats.progress.iter().copied().map(Some).collect();
        let highest = stats.progress.iter().copied().max().unwrap_or(0);
        view_chart(
            frame,
            area,
            &scores,
            Message::ProgressChart.with("score", highest),
        );
    }
}

fn view_accuracy(frame: &mut Frame, area: Rect, accuracies: &[u32]) {
    let shown = &accuracies[accuracies.len().saturating_sub(area.width.into())..];
    match *shown {
        [] => {}
        [only] => frame.text(
            area,
            StyleRole::Faint,
            Message::ReviewAccuracy.with("percent", only),
        ),
        [first, .., last] => {
            let heights: Vec<_> = shown.iter().map(|&it| Some(it.into())).collect();
            let caption = Message::AccuracyChart.with("first", first);
            view_chart(frame, area, &heights, caption.with("last", last));
        }
    }
}

fn view_chart(frame: &mut Frame, area: Rect, amounts: &[Option<u64>], caption: Text) {
    let height = area.height.saturating_sub(1);
    bars::view(frame, top(area, height), amounts, None);
    frame.text(below(area, height), StyleRole::Faint, caption);
}

/// Draws how often each tile is reached, and how fast at best. If not all fit, the smallest are
/// left out.
fn view_tiles(frame: &mut Frame, area: Rect, stats: &ModeStats) -> Rect {
    let exponents: Vec<_> = stats.exponents().collect();
    let room = usize::from(area.height.saturating_sub(1));
    let exponents = &exponents[exponents.len().saturating_sub(room)..];
    if exponents.is_empty() {
        return area;
    }
    let (tile, reached, time) = columns_of(row(area, 0));
    frame.aligned_text(tile, Alignment::Right, StyleRole::Faint, Message::LabelTile);
    frame.text(reached, StyleRole::Faint, Message::LabelReached);
    frame.aligned_text(
        time,
        Alignment::Right,
        StyleRole::Faint,
        Message::LabelFastest,
    );
    for (line, &exponent) in below(area, 1).rows().zip(exponents) {
        let (tile, reached, time) = columns_of(line);
        frame.aligned_text(
            tile,
            Alignment::Right,
            StyleRole::Strong,
            value_of(exponent).to_string(),
        );
        if stats.games > 0 {
            view_share(frame, reached, stats.games_reaching(exponent), stats.games);
        }
        let fastest = stats
            .fastest
            .to(exponent)
            .map(stopwatch)
            .unwrap_or_default();
        frame.aligned_text(time, Alignment::Right, StyleRole::Plain, fastest);
    }
    below(area, 1 + exponents.len() as u16)
}

fn columns_of(line: Rect) -> (Rect, Rect, Rect) {
    let (tile, rest) = split_at(line, TILE_WIDTH);
    let (_, rest) = split_at(rest, 2);
    let (reached, time) = split_at(rest, rest.width.saturating_sub(TIME_WIDTH).max(7));
    (tile, reached, time)
}

fn view_share(frame: &mut Frame, area: Rect, games: u64, of: u64) {
    let (bar, share) = split_at(area, area.width.saturating_sub(SHARE_WIDTH));
    frame.render_widget(
        progress_bar(games, of, bar.width, StyleRole::Good, frame.theme()),
        bar,
    );
    let text = match (games, 100 * games / of.max(1)) {
        (1.., 0) => "<1%".to_owned(),
        (_, percent) => format!("{percent}%"),
    };
    frame.aligned_text(share, Alignment::Right, StyleRole::Plain, text);
}
