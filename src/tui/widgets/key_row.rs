//! Keys and what they do, in a row or two: the footer, and what to do after a game.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::width;
use crate::text::Language;
use crate::tui::keys::{self, KeyHint, KeyHints};
use crate::tui::theme::{StyleRole, Theme};

/// The gaps between hints that are tried, widest first.
const GAPS: [u16; 2] = [3, 2];

#[derive(PartialEq)]
pub(crate) struct KeyRow {
    pub keys: KeyHints,
    /// The key that is shown in place of `q`.
    pub quit_key: &'static str,
    pub theme: Theme,
    pub language: Language,
}

#[derive(Clone, Copy)]
pub(crate) struct ShownHint {
    pub hint: KeyHint,
    /// What the key does, or `None` where there is room only for the key.
    effect: Option<&'static str>,
}

impl ShownHint {
    fn width(&self) -> u16 {
        let effect = self.effect.map_or(0, |effect| 1 + width(effect));
        (width(self.hint.name) + effect) as u16
    }
}

impl KeyRow {
    /// Works out where each hint goes. To make room, the keys that are not essential are dropped,
    /// last first. Then the essential ones lose their words.
    pub fn places(&self, area: Rect) -> Vec<(ShownHint, Rect)> {
        let mut hints: Vec<_> = self.keys.iter().map(|&hint| self.show(hint)).collect();
        loop {
            if let Some(places) = GAPS.iter().find_map(|&gap| arrange(&hints, gap, area)) {
                return places;
            }
            if let Some(index) = hints.iter().rposition(|shown| !shown.hint.is_essential) {
                hints.remove(index);
            } else if let Some(last) = hints.iter_mut().rfind(|shown| shown.effect.is_some()) {
                last.effect = None;
            } else {
                hints.pop();
            }
        }
    }

    fn show(&self, mut hint: KeyHint) -> ShownHint {
        if hint == keys::QUIT {
            hint.name = self.quit_key;
        }
        let effect = Some(hint.effect.translate(self.language));
        ShownHint { hint, effect }
    }
}

/// Places the hints with this gap. Returns `None` if they do not all fit.
fn arrange(hints: &[ShownHint], gap: u16, area: Rect) -> Option<Vec<(ShownHint, Rect)>> {
    let mut places = Vec::new();
    let mut next = area.as_position();
    for &hint in hints {
        let width = hint.width();
        if next.x + width > area.right() {
            next.x = area.x;
            next.y += 1;
        }
        if next.y >= area.bottom() || width > area.width {
            return None;
        }
        places.push((hint, Rect::new(next.x, next.y, width, 1)));
        next.x += width + gap;
    }
    Some(places)
}

impl Widget for &KeyRow {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        for (shown, place) in self.places(area) {
            let key = Span::styled(shown.hint.name, self.theme.style(StyleRole::Strong));
            let effect = shown.effect.unwrap_or_default();
            let effect = Span::styled(effect, self.theme.style(StyleRole::Faint));
            Line::from(vec![key, " ".into(), effect]).render(place, buffer);
        }
    }
}

#[cfg(test)]
mod tests {
    use ratatui::layout::Size;

    use super::*;
    use crate::tui::keys::*;
    use crate::tui::testing::screen_text;

    #[test]
    fn essential_keys_stay_at_any_width() {
        const KEYS: KeyHints = &[MOVE, NEW, TOP.essential(), MENU, QUIT];
        for (columns, rows, expected) in [
            (45, 1, "←↑↓→ move   n new   t top   m menu   q quit"),
            (24, 2, "←↑↓→ move   n new\nt top   m menu   q quit"),
            (33, 1, "←↑↓→ move  t top  m menu  q quit"),
            (16, 1, "t top  m menu  q"),
            (7, 1, "t  m  q"),
        ] {
            let area = Rect::new(0, 0, columns, rows);
            let text = screen_text(Size::new(80, 24), |frame| frame.keys(area, KEYS));
            assert_eq!(text.trim_end(), expected);
        }
    }
}
