use proptest::prelude::*;
use proptest::sample::select;
use ratatui::layout::{Rect, Size};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::*;
use crate::term::testing::TestTerminal;
use crate::term::{Font, SolidBox, WidgetPart};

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
                view.add(SolidBox::labelled(style, text.into()), area)
            }
            SampleKind::Digits => {
                let solid = SolidBox {
                    font: [Font::Small, Font::Plain][text.len() % 2],
                    is_marked: text.len() > 5,
                    half_rows_on: text.is_ascii().then_some(Color::Blue),
                    ..SolidBox::labelled(style, text.len().to_string().into())
                };
                view.add(solid, area)
            }
            SampleKind::Solid => view.add(SolidBox::blank(style), area),
            SampleKind::Span => view.add(Span::styled(text, style), area),
            SampleKind::CentredLine => {
                view.add(WidgetPart(Line::styled(text, style).centered()), area)
            }
            SampleKind::Paragraph => view.add(
                WidgetPart(Paragraph::new(vec![text.into(); 2]).style(style)),
                area,
            ),
        }
    }
    view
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

#[test]
fn long_stretches_of_spaces_are_erased_only_where_that_is_allowed() {
    let sent = |may_erase| {
        let mut renderer = renderer();
        renderer.set_may_erase(may_erase);
        let mut view = View::new(SIZE);
        view.add(
            SolidBox::blank(Style::new().on_blue()),
            Rect::new(0, 0, 8, 2),
        );
        String::from_utf8(renderer.render(view)).unwrap()
    };
    assert!(sent(true).ends_with("\x1b[44m\x1b[8X\x1b[B\x1b[8X\x1b[m"));
    assert!(sent(false).ends_with("\x1b[44m        \x1b[2;1H        \x1b[m"));
}

#[test]
fn every_character_that_takes_the_short_way_gets_the_cells_that_ratatui_gives_it() {
    let short = ('\0'..=char::MAX).filter(|&c| Symbols::Narrow.certain_width(c).is_some());
    for pair in Vec::from_iter(short).chunks(2) {
        let text = String::from_iter([&['a'], pair, pair].concat());
        let view = || {
            let mut view = View::new(Size::new(8, 1));
            view.add(Span::raw(text.clone()), view.area());
            view
        };
        assert_eq!(view().to_text(), view().without_short_ways().to_text());
    }
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn a_screen_built_from_changes_equals_one_drawn_whole_by_ratatui(
        may_erase in any::<bool>(),
        changes in prop::collection::vec((0..6usize, prop::option::of(sample_widget())), 1..30),
    ) {
        let mut samples = vec![None; 6];
        let mut terminal = TestTerminal::new(SIZE, Symbols::Narrow, may_erase);
        for (index, sample) in changes {
            samples[index] = sample;
            let shown: Vec<_> = samples.iter().flatten().cloned().collect();
            terminal.show(view_of(&shown));
            terminal.assert_shows(view_of(&shown));
        }
    }
}
