use std::num::NonZeroU16;

use proptest::prelude::*;
use proptest::sample::select;
use ratatui::layout::Size;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::*;
use crate::term::escape::ENTER;
use crate::term::{Font, SolidBox};

const SIZE: Size = Size::new(16, 6);
const TEXTS: [&str; 9] = [
    "",
    "ada",
    "a d a",
    "12,408",
    "12,512",
    "x小明小明x",
    "José 🦀",
    "ｶﾞﾝﾀﾞﾑ",
    "प्रिया ●",
];
const STYLES: [Style; 7] = [
    Style::new(),
    Style::new().bold(),
    Style::new().reversed(),
    Style::new().fg(Color::Green),
    Style::new().fg(Color::White).bg(Color::Blue),
    Style::new()
        .fg(Color::Indexed(16))
        .bg(Color::Indexed(214))
        .bold(),
    Style::new()
        .fg(Color::Indexed(231))
        .bg(Color::Rgb(1, 20, 255)),
];

#[derive(Clone, Copy, Debug)]
enum SampleKind {
    Solid,
    Digits,
    Span,
    CentredLine,
    Paragraph,
}

#[derive(Clone, Debug)]
struct SampleWidget {
    kind: SampleKind,
    area: Rect,
    text: &'static str,
    style: Style,
}

fn sample_widget() -> impl Strategy<Value = SampleWidget> {
    use SampleKind::*;
    // There are few areas, so that a widget is often replaced by another in the same place.
    let area = (0..4u16, 0..3u16, 1..4u16, 1..4u16);
    let area = area.prop_map(|(x, y, width, height)| Rect::new(3 * x, 2 * y, 4 * width, height));
    let kind = select(&[Solid, Solid, Digits, Span, CentredLine, Paragraph][..]);
    (kind, area, select(&TEXTS[..]), select(&STYLES[..])).prop_map(|(kind, area, text, style)| {
        SampleWidget {
            kind,
            area,
            text,
            style,
        }
    })
}

fn view_of(samples: &[SampleWidget]) -> View {
    let mut view = View::new(SIZE);
    for &SampleWidget {
        kind,
        area,
        text,
        style,
    } in samples
    {
        match kind {
            SampleKind::Solid if text.is_ascii() => {
                view.add_solid(SolidBox::labelled(style, text.into()), area)
            }
            SampleKind::Digits => {
                let solid = SolidBox {
                    font: [Font::Small, Font::Plain][text.len() % 2],
                    is_marked: text.len() > 5,
                    half_rows_on: text.is_ascii().then_some(Color::Blue),
                    ..SolidBox::labelled(style, text.len().to_string().into())
                };
                view.add_solid(solid, area)
            }
            SampleKind::Solid => view.add_solid(SolidBox::blank(style), area),
            SampleKind::Span => view.add_span(Span::styled(text, style), area),
            SampleKind::CentredLine => view.add(Line::styled(text, style).centered(), area),
            SampleKind::Paragraph => {
                view.add(Paragraph::new(vec![text.into(); 2]).style(style), area)
            }
        }
    }
    view
}

fn emulator() -> vt100::Parser {
    let side = |cells| NonZeroU16::new(cells).unwrap();
    let mut emulator = vt100::Parser::new(side(SIZE.height), side(SIZE.width), 0);
    emulator.process(ENTER.as_bytes());
    emulator
}

/// What can be seen of each cell. The colour of a space's text cannot.
fn appearance(emulator: &vt100::Parser) -> Vec<String> {
    let describe = |at: Position| {
        let cell = emulator.screen().cell(at.y, at.x).unwrap();
        let background = format!("{:?} {}", cell.bgcolor(), cell.inverse());
        match cell.contents().trim() {
            _ if cell.is_wide_continuation() => String::new(),
            "" => background,
            text => format!("{text} {background} {:?} {}", cell.fgcolor(), cell.bold()),
        }
    };
    Rect::new(0, 0, SIZE.width, SIZE.height)
        .positions()
        .map(describe)
        .collect()
}

fn renderer() -> Renderer {
    Renderer::default()
}

fn text_view(text: &'static str) -> View {
    let mut view = View::new(SIZE);
    view.add(Span::raw(text), Rect::new(2, 1, 12, 1));
    view
}

#[test]
fn only_what_changed_is_sent() {
    let mut renderer = renderer();
    assert_eq!(
        renderer.render(text_view("Score 12,408")),
        b"\x1b[m\x1b[2J\x1b[2;3HScore 12,408"
    );
    assert_eq!(renderer.render(text_view("Score 12,408")), b"");
    assert_eq!(renderer.render(text_view("Score 13,508")), b"\x1b[2;10H3,5");
    assert_eq!(
        renderer.render(text_view("score 13,509")),
        b"\x1b[2;3Hs\x1b[10C9"
    );
    renderer.forget_screen();
    assert_eq!(renderer.render(text_view("s")), b"\x1b[m\x1b[2J\x1b[2;3Hs");
}

#[test]
fn the_cursor_is_placed_again_only_after_a_character_of_doubtful_width() {
    for (symbols, text, sent) in [
        (Symbols::Unmeasured, "分数，得 8", "分数，得 8"),
        (Symbols::Unmeasured, "←→a", "←\x1b[2;4H→\x1b[2;5Ha"),
        (Symbols::Narrow, "←→a", "←→a"),
        (Symbols::Narrow, "🦀a", "🦀\x1b[2;5Ha"),
        (Symbols::Ascii, "←→分", "<>分"),
    ] {
        let mut renderer = renderer();
        renderer.set_symbols(symbols);
        renderer.render(text_view("xxxxxxxxxx"));
        let bytes = String::from_utf8(renderer.render(text_view(text))).unwrap();
        assert_eq!(bytes.trim_end(), format!("\x1b[2;3H{sent}"));
    }
}

#[test]
fn the_spaces_beside_a_block_are_erased_with_it() {
    let mut renderer = renderer();
    renderer.render(text_view("a █ 明█x"));
    let bytes = renderer.render(text_view("a   明 x"));
    assert_eq!(bytes, b"\x1b[2;4H   \x1b[2C ");
}

#[test]
fn control_characters_in_text_do_not_reach_the_terminal() {
    let mut renderer = renderer();
    renderer.render(text_view(""));
    assert_eq!(
        renderer.render(text_view("a\x1b[2J\x07\u{9b}b")),
        b"\x1b[2;3Ha[2Jb"
    );
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn a_screen_built_from_changes_equals_one_drawn_whole(
        changes in prop::collection::vec((0..6usize, prop::option::of(sample_widget())), 1..30),
    ) {
        let mut samples = vec![None; 6];
        let mut changing = renderer();
        let mut changed = emulator();
        for (index, sample) in changes {
            samples[index] = sample;
            let shown: Vec<_> = samples.iter().flatten().cloned().collect();
            changed.process(&changing.render(view_of(&shown)));

            let mut whole = emulator();
            whole.process(&renderer().render(view_of(&shown)));
            prop_assert!(
                appearance(&changed) == appearance(&whole),
                "{}\nis not\n{}", changed.screen().contents(), whole.screen().contents()
            );
        }
    }
}
