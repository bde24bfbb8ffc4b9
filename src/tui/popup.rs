//! A card in the middle of the board or of the page, with a button for each answer.

use ratatui::layout::Rect;

use super::frame::{Frame, MouseTarget};
use super::keys::KeyHints;
use super::layout::{centred, row, split_at};
use super::theme::StyleRole;
use super::widgets::{Card, width};
use crate::text::Text;

/// With text this wide and its padding, a card stays within the usual board.
const MAX_TEXT_WIDTH: u16 = 30;
const BUTTON_GAP: u16 = 2;
/// The buttons take a row, and a blank one below them.
const BUTTON_ROWS: u16 = 2;

pub(super) fn view(
    frame: &mut Frame,
    title: impl Into<Text>,
    text: impl Into<Text>,
    buttons: KeyHints,
) {
    let screen = frame.screen();
    let columns = MAX_TEXT_WIDTH.min(screen.width);
    let card = Card::new(frame.translate(title), &frame.translate(text), columns);
    let card = card.styled(
        frame.style(StyleRole::Card),
        frame.style(StyleRole::CardTitle),
    );
    let button_rows = if buttons.is_empty() { 0 } else { BUTTON_ROWS };
    let width = card.size().width;
    let height = card.size().height + button_rows;

    let body = frame.layout().body;
    let x = (body.x + body.width / 2).saturating_sub(width / 2);
    let y = (body.y + body.height / 2).saturating_sub(height / 2);
    let area = Rect::new(x, y, width, height).clamp(screen);
    frame.render_over(card, area);
    frame.add_target(area, MouseTarget::Card);
    view_buttons(frame, row(area, area.height - BUTTON_ROWS), buttons);
}

fn view_buttons(frame: &mut Frame, area: Rect, buttons: KeyHints) {
    let labels: Vec<_> = buttons
        .iter()
        .map(|button| format!(" {} {} ", button.name, frame.translate(button.effect)))
        .collect();
    let with_gaps: u16 = labels
        .iter()
        .map(|label| width(label) as u16 + BUTTON_GAP)
        .sum();
    let mut rest = centred(area, with_gaps.saturating_sub(BUTTON_GAP), 1);
    for (button, label) in buttons.iter().zip(labels) {
        let (place, after) = split_at(rest, width(&label) as u16);
        frame.text(place, StyleRole::Badge, label);
        if let Some(key) = button.key {
            frame.add_target(place, MouseTarget::Key(key));
        }
        (_, rest) = split_at(after, BUTTON_GAP);
    }
}
