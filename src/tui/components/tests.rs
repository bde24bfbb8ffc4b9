//! Holds the short ways of drawing a move to the full one.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use ratatui::layout::Size;

use super::{BoardPane, Headline, ranked_game};
use crate::game::{Board, Direction, Game, Mode, Seed};
use crate::model::accounts::{AnimationDetail, ColourDepth, Name};
use crate::model::id::{GameId, PlayerId};
use crate::model::rankings::{Category, LeaderboardEntry, LeaderboardPage, LeaderboardRow};
use crate::model::time::{Day, Timestamp};
use crate::term::Symbols;
use crate::term::testing::TestTerminal;
use crate::text::{Language, Message};
use crate::tui::frame::{Frame, FrameInfo, Labels};
use crate::tui::layout::{PanelWidth, Surface};
use crate::tui::popup;
use crate::tui::testing::frame_info;
use crate::tui::theme::Theme;

const SIZES: [(u16, u16); 6] = [(24, 12), (45, 35), (72, 22), (80, 24), (120, 40), (160, 50)];
const DEPTHS: [ColourDepth; 4] = [
    ColourDepth::True,
    ColourDepth::Indexed,
    ColourDepth::Sixteen,
    ColourDepth::Mono,
];
const DETAILS: [AnimationDetail; 3] = [
    AnimationDetail::Off,
    AnimationDetail::Brief,
    AnimationDetail::Full,
];
const NAMES: [&str; 5] = ["ada", "小明", "José", "a-very-long-name", "प्रिया"];

/// Returns a number of any length up to this many digits.
fn any_number(digits: u32, random: &mut ChaCha8Rng) -> u64 {
    let limit = 10u64.pow(random.random_range(1..=digits));
    random.random_range(0..limit)
}

fn any_row(rank: usize, random: &mut ChaCha8Rng) -> LeaderboardRow {
    let entry = LeaderboardEntry {
        player: PlayerId(1),
        game: GameId(1),
        score: any_number(8, random),
        scored_at: Timestamp(0),
        moves: 1,
        max_exponent: random.random_range(1..20),
    };
    let name = Name::stored(NAMES[random.random_range(..NAMES.len())]);
    LeaderboardRow {
        rank,
        name,
        entry,
        live: random.random(),
    }
}

/// Changes a page as play does: mostly a score, and sometimes a whole row or the viewer's rank.
fn change(page: &mut LeaderboardPage, random: &mut ChaCha8Rng) {
    let index = random.random_range(..page.rows.len());
    match random.random_range(0..6) {
        0 => page.rows[index] = any_row(page.rows[index].rank, random),
        1 => {
            let rank = page.rows.len() + any_number(4, random) as usize;
            page.rows.pop();
            page.rows.push(any_row(rank, random));
        }
        2 => page.own = Some(page.rows[index].clone()),
        _ => page.rows[index].entry.score = any_number(8, random),
    }
}

proptest! {
    #![proptest_config(crate::seeded(96))]

    #[test]
    fn a_game_that_is_sent_as_changes_looks_as_if_each_frame_were_drawn_whole(
        size in select(&SIZES[..]),
        depth in select(&DEPTHS[..]),
        language in select(Vec::from_iter(Language::all())),
        mode in select(Mode::ALL),
        may_erase in any::<bool>(),
        seed in any::<u64>(),
    ) {
        let (size, mut random) = (Size::from(size), ChaCha8Rng::seed_from_u64(seed));
        let mut info = frame_info(size);
        info.appearance.theme = Theme::new(None, depth, None);
        info.appearance.language = language;
        info.surface = Surface::new(size, info.appearance);
        let mut board = Board::empty(mode);
        board.set(0, random.random_range(1..17));
        board.set(1, board.exponents()[0]);
        let mut game = Game::from_board(mode, Seed::from([seed as u8; 32]), board).unwrap();
        let mut page = LeaderboardPage::empty(Category::Solo(mode).main(Day(0)));
        page.rows = (1..=5).map(|rank| any_row(rank, &mut random)).collect();
        let (mut pane, mut best, mut time) = (BoardPane::default(), 0, 0);
        let mut terminal = TestTerminal::new(size, Symbols::Narrow, may_erase);

        for _ in 0..12 {
            if let Some(turn) = game.play(Direction::ALL[random.random_range(..4usize)]) {
                pane.animate(turn, info.now, DETAILS[random.random_range(..DETAILS.len())]);
            }
            if random.random_ratio(1, 3) {
                (best, time) = (any_number(9, &mut random), any_number(7, &mut random) as i64);
            }
            change(&mut page, &mut random);
            pane.fit(info.surface, game.board(), PanelWidth::Usual);
            let has_card = random.random_ratio(1, 6);
            let view = |info: &FrameInfo| Frame::build(info, |frame| {
                let (label, value) = (Message::LabelBest, best.into());
                let headline = Headline::Score { label, value, time: Some(time), note: None };
                pane.view(frame, Labels::new("test", &[]), &game);
                let rest = pane.view_headline(frame, headline, &game);
                ranked_game::view_leaderboard(frame, rest, &Arc::new(page.clone()));
                if has_card {
                    popup::view(frame, Message::AskNewGame, Message::AskNewGameText, &[]);
                }
            });
            terminal.show(view(&info));
            terminal.assert_shows(view(&info));
            // The next move may cut the animation short.
            while random.random_ratio(4, 5) && let Some(time) = terminal.show_next_frame() {
                info.now = time;
                terminal.assert_shows(view(&info));
            }
        }
    }
}
