use std::collections::VecDeque;
use std::num::NonZeroU16;

use proptest::prelude::*;
use ratatui::layout::Size;
use ratatui::style::Color;

use super::board::Motion;
use super::frame::{Card, Frame};
use super::keys::Decoder;
use super::stage::Stats;
use super::terminal::ENTER;
use super::*;
use crate::game::{Direction, Game, Mode, Seed};
use crate::model::id::{GameId, PlayerId};
use crate::model::leaderboard::{Category, LeaderboardEntry, LeaderboardPage, LeaderboardRow};
use crate::model::name::Name;
use crate::model::player::{ColourDepth, ThemeName};
use crate::model::time::{Day, Timestamp};

const THEMES: [ThemeName; 3] = [ThemeName::Dark, ThemeName::Light, ThemeName::ColourBlind];
const DEPTHS: [ColourDepth; 4] =
    [ColourDepth::True, ColourDepth::Indexed, ColourDepth::Sixteen, ColourDepth::Mono];
const LEFT: Key = Key::Arrow(Direction::Left);

/// Decodes packets that arrive this many milliseconds apart.
fn decode(packets: &[&[u8]], apart: i64) -> Vec<Key> {
    let (mut decoder, mut keys, mut now) = (Decoder::default(), VecDeque::new(), Timestamp(0));
    for packet in packets {
        packet.iter().for_each(|&byte| decoder.push(byte, now, &mut keys));
        now = now + apart;
        decoder.expire(now, &mut keys);
    }
    keys.into()
}

#[test]
fn arrows_are_arrows_in_every_spelling_and_split_anywhere() {
    for arrow in ["\x1b[D", "\x1bOD", "\x1b[1;5D", "\x1b[d", "\x1bOd", "\x1b[1;2D"].map(str::as_bytes) {
        for cut in 0..arrow.len() {
            assert_eq!(decode(&[&arrow[..cut], &arrow[cut..]], 50), [LEFT]);
        }
        assert_eq!(decode(&[&arrow.repeat(40)], 0), [LEFT; 40]);
    }
    // Over a slow link the Esc cannot be taken back, but the `D` must not be a move to the right.
    assert_eq!(decode(&[b"\x1b", b"[D"], 500), [Key::Escape, LEFT]);
}

#[test]
fn other_keys_and_sequences() {
    let a = Key::Char('a');
    for (bytes, keys) in [
        ("\x1ba", &[Key::Escape, a][..]),
        ("\x1b", &[Key::Escape]),
        ("\r\n\r\0\n\r", &[Key::Enter; 4]),
        ("\x1b[I\x1b[<0;3;4M\x1b[Mabc\x1b[?1;2c\x1b[[A\x1bOP\x1b[15~\x1b]11;rgb:aa/dd\x07\x1b[2$a", &[a]),
        ("\x1b[200~a\r\x1b[A\x1b[201~a", &[Key::Pasted('a'), a]),
        ("é明", &[Key::Char('é'), Key::Char('明')]),
    ] {
        assert_eq!(decode(&[bytes.as_bytes()], 100), keys, "{bytes:?}");
    }
    assert_eq!(decode(&[b"\x1bP", b"a", b"a"], 60), [a]);
    assert_eq!(decode(&[b"\x1b[200~", b"a"], 5000), [a]);
}

fn luminance(colour: Option<Color>) -> f64 {
    let linear = |channel: u8| match f64::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    };
    let [red, green, blue] = theme::channels(colour.unwrap()).unwrap().map(linear);
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

fn contrast(a: Option<Color>, b: Option<Color>) -> f64 {
    (luminance(a).max(luminance(b)) + 0.05) / (luminance(a).min(luminance(b)) + 0.05)
}

#[test]
fn tiles_have_a_contrast_of_four_and_a_half_and_no_two_are_alike() {
    for (theme, depth) in
        THEMES.into_iter().flat_map(|theme| [(theme, ColourDepth::True), (theme, ColourDepth::Indexed)])
    {
        let look = Theme { theme, depth, ascii: false };
        let tiles: Vec<_> =
            (0..=17).map(|exponent| look.tile(exponent, false)).chain([look.tile(1, true)]).collect();
        for style in tiles.iter().chain(&[look.style(StyleRole::Card), look.style(StyleRole::Badge)]) {
            assert!(contrast(style.fg, style.bg) >= 4.5, "{look:?} {style:?}");
            assert!(tiles.iter().filter(|other| other.bg == style.bg).count() <= 1, "{look:?} {style:?}");
        }
        if theme == ThemeName::ColourBlind {
            assert!(tiles[1..18].windows(2).all(|pair| contrast(pair[0].bg, pair[1].bg) >= 2.5), "{look:?}");
        }
    }
}

/// A board with all that can be on or beside it.
struct Sample {
    game: Game,
    motion: Motion,
    now: Timestamp,
    size: Size,
    look: Theme,
    extras: u8,
}

impl Sample {
    fn new(mode: Mode, size: Size) -> Sample {
        let look = Theme { theme: ThemeName::Dark, depth: ColourDepth::Indexed, ascii: false };
        Sample {
            game: Game::new(mode, Seed::from([5; 32])),
            motion: Motion::default(),
            now: Timestamp(0),
            size,
            look,
            extras: 0,
        }
    }

    fn scene(&self) -> Scene {
        let (mut scene, Sample { game, motion, extras, .. }) = (Scene::new(self.size), self);
        let names = ["ada", "小明", "x小明小明小明小x", "José", "प्रिया", "🦀🦀"].map(Name::stored);
        let name = |shift: usize| names[(usize::from(*extras) + shift) % names.len()].clone();
        let frame = Frame {
            title: "classic",
            name: &name(0),
            playing: 3,
            watching: 0,
            keys: &[("←↑↓→", "move"), ("q", "quit")],
        };
        let Some(stage) = scene.stage(&frame, game, motion, self.now) else { return scene };
        let rest = scene.figures(&stage, Stats { game, motion, beside: ("BEST", "12".into()) });
        let entry = LeaderboardEntry {
            player: PlayerId(1),
            game: GameId(1),
            score: game.score(),
            scored_at: self.now,
            moves: 1,
            max_exponent: 3,
        };
        let rows = (1..4)
            .map(|rank| LeaderboardRow { rank, name: name(rank), entry, live: extras & 1 == 0 })
            .collect();
        scene.ranking_panel(
            rest,
            &LeaderboardPage { id: Category::Daily.main(Day(0)), total: 3, rows, own: None },
        );
        if extras & 6 == 0 {
            scene.card(&Card::new("Private", [format!("{} now plays in private", name(1))]));
        }
        if extras & 24 == 0 {
            scene.notice(
                StyleRole::Accent,
                &format!("{} has left. Stay, and you will see them come back.", name(2)),
            );
        }
        scene
    }

    fn terminal(&self) -> vt100::Parser {
        let side = |cells: u16| NonZeroU16::new(cells.max(2)).unwrap();
        let mut terminal = vt100::Parser::new(side(self.size.height), side(self.size.width), 0);
        terminal.process(ENTER.as_bytes());
        terminal
    }

    fn paint(&self, painter: &mut Painter, terminal: &mut vt100::Parser) -> usize {
        let mut bytes = Vec::new();
        painter.paint(self.scene(), self.look, &mut bytes);
        terminal.process(&bytes);
        bytes.len()
    }

    fn painted_afresh(&self) -> vt100::Parser {
        let mut terminal = self.terminal();
        self.paint(&mut Painter::default(), &mut terminal);
        terminal
    }
}

/// What can be seen of each cell. The colour of a space's text cannot.
fn appearance(terminal: &vt100::Parser) -> Vec<String> {
    let (rows, columns) = terminal.screen().size();
    let cells = (0..rows.get())
        .flat_map(|row| (0..columns.get()).map(move |col| terminal.screen().cell(row, col).unwrap()));
    let describe = |cell: &vt100::Cell| match cell.contents().trim() {
        _ if cell.is_wide_continuation() => String::new(),
        "" => format!("{:?} {}", cell.bgcolor(), cell.inverse()),
        text => {
            format!("{text} {:?} {} {:?} {}", cell.bgcolor(), cell.inverse(), cell.fgcolor(), cell.bold())
        }
    };
    cells.map(describe).collect()
}

#[test]
fn tiles_slide_for_a_tenth_of_a_second_and_a_still_screen_costs_nothing() {
    let mut sample = Sample { extras: 255, ..Sample::new(Mode::Classic, Size::new(80, 24)) };
    let board = "0,0,0,2/0,0,0,0/0,0,0,0/0,0,4,4".parse().unwrap();
    sample.game = Game::from_board(Mode::Classic, Seed::from([0; 32]), board).unwrap();
    let (mut painter, mut terminal) = (Painter::default(), sample.terminal());
    sample.paint(&mut painter, &mut terminal);
    let turn = sample.game.play(Direction::Left).unwrap();
    sample.motion = Motion::of(turn, true, sample.now);
    while let Some(next) = sample.motion.next_frame(sample.now) {
        assert!(sample.paint(&mut painter, &mut terminal) > 0);
        sample.now = next;
    }
    assert_eq!(sample.now, Timestamp(99));
    sample.paint(&mut painter, &mut terminal);
    sample.motion = Motion::of(turn, false, sample.now);
    assert_eq!(sample.paint(&mut painter, &mut terminal), 0);
}

#[test]
fn every_mode_fits_the_smallest_terminal_and_has_its_panel_at_80_by_24() {
    for &mode in Mode::ALL {
        for (size, text) in
            [(Size::new(24, 12), "Score 0"), (Size::new(23, 12), "too small"), (Size::new(80, 24), "TOP")]
        {
            let screen =
                Sample { extras: 255, ..Sample::new(mode, size) }.painted_afresh().screen().contents();
            assert!(screen.contains(text), "{mode} {size}:\n{screen}");
        }
    }
}

#[test]
fn no_tile_is_too_large_for_the_smallest_terminal() {
    for &mode in Mode::ALL {
        for (exponent, digits, short) in
            [(14, "16384", "16k"), (19, "524288", "512k"), (29, "536870912", "512M")]
        {
            let mut board = crate::game::Board::empty(mode);
            board.set(0, exponent);
            let game = Game::from_board(mode, Seed::from([5; 32]), board).unwrap();
            let sample = Sample { game, extras: 255, ..Sample::new(mode, Size::new(24, 12)) };
            let screen = sample.painted_afresh().screen().contents();
            let label = if digits.len() * mode.size() <= 24 { digits } else { short };
            assert!(screen.contains(label), "{mode}:\n{screen}");
        }
    }
}

#[derive(Clone, Debug)]
enum Change {
    Move(Direction),
    Wait(i64),
    Resize(u16, u16),
    Theme(ThemeName, ColourDepth),
    Extras(u8),
}

fn change() -> impl Strategy<Value = Change> {
    use proptest::sample::select;
    prop_oneof![
        6 => select(&Direction::ALL[..]).prop_map(Change::Move),
        4 => (0..80i64).prop_map(Change::Wait),
        1 => (1..140u16, 1..45u16).prop_map(|(width, height)| Change::Resize(width, height)),
        1 => (select(&THEMES[..]), select(&DEPTHS[..])).prop_map(|(theme, depth)| Change::Theme(theme, depth)),
        4 => any::<u8>().prop_map(Change::Extras),
    ]
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn a_screen_built_from_diffs_equals_a_full_repaint(
        mode in proptest::sample::select(Mode::ALL),
        changes in proptest::collection::vec(change(), 1..50),
    ) {
        let mut sample = Sample::new(mode, Size::new(80, 24));
        let (mut painter, mut terminal) = (Painter::default(), sample.terminal());
        for change in changes {
            match change {
                Change::Move(dir) => sample.motion = sample.game.play(dir).map_or(sample.motion, |turn| Motion::of(turn, true, sample.now)),
                Change::Wait(span) => sample.now = sample.now + span,
                Change::Theme(theme, depth) => (sample.look.theme, sample.look.depth) = (theme, depth),
                Change::Extras(extras) => sample.extras = extras,
                Change::Resize(width, height) => {
                    sample.size = Size::new(width, height);
                    let (rows, columns) = sample.terminal().screen().size();
                    terminal.screen_mut().set_size(rows, columns);
                }
            }
            sample.paint(&mut painter, &mut terminal);
            let fresh = sample.painted_afresh();
            prop_assert!(appearance(&terminal) == appearance(&fresh), "{}\nis not\n{}", terminal.screen().contents(), fresh.screen().contents());
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(1024))]

    #[test]
    fn any_bytes_decode_the_same_however_they_are_split(
        bytes in proptest::collection::vec(prop_oneof![any::<u8>(), proptest::sample::select(&b"\x1b[O;201~AM]"[..])], 0..60),
        cut: proptest::sample::Index,
    ) {
        let (keys, (first, second)) = (decode(&[&bytes], 0), bytes.split_at(cut.index(bytes.len() + 1)));
        prop_assert!(keys.len() <= bytes.len());
        prop_assert_eq!(decode(&[first, second], 0), keys);
    }

    #[test]
    fn any_size_is_brought_within_bounds(columns: u32, rows: u32) {
        let size = terminal::usable_size(columns, rows);
        prop_assert!((1..=500).contains(&size.width) && (1..=200).contains(&size.height));
    }
}
