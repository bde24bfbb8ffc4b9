//! The bottom row: the keys that work on this screen.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::tui::theme::{StyleRole, Theme};

/// Keys, and what each does.
pub(crate) type KeyHints = &'static [(&'static str, &'static str)];

const WIDE_GAP: &str = "   ";
const NARROW_GAP: &str = "  ";
/// When not all hints fit, this many at the end stay longest. They lead to the menu, to help and
/// out.
const KEPT_LONGEST: usize = 3;

#[derive(PartialEq)]
pub(crate) struct Footer {
    pub keys: KeyHints,
    /// What is shown in place of `q`.
    pub quit_key: &'static str,
    pub theme: Theme,
}

impl Footer {
    fn line(&self, hints: &[(&'static str, &'static str)], gap: &'static str) -> Line<'static> {
        let mut spans = Vec::new();
        for &(key, effect) in hints {
            let key = if key == "q" { self.quit_key } else { key };
            spans.push(Span::styled(key, self.theme.style(StyleRole::Strong)));
            spans.push(Span::raw(" "));
            spans.push(Span::styled(effect, self.theme.style(StyleRole::Faint)));
            spans.push(Span::raw(gap));
        }
        spans.pop();
        Line::from(spans)
    }
}

impl Widget for &Footer {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let fits = |hints: &[_], gap| self.line(hints, gap).width() <= area.width.into();
        let mut hints = self.keys.to_vec();
        while hints.len() > 1 && !fits(&hints, NARROW_GAP) {
            hints.remove(hints.len().saturating_sub(KEPT_LONGEST + 1));
        }
        let gap = if fits(&hints, WIDE_GAP) {
            WIDE_GAP
        } else {
            NARROW_GAP
        };
        self.line(&hints, gap).render(area, buffer);
    }
}
