//! Paints a region of a view as [`Cell`]s.

use foldhash::HashMap;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use super::cells::{Cell, CellStyle, CellTable, is_printable_ascii};
use super::part::{Paint, Painter, first_row};
use super::solid_box::SolidBox;
use super::symbols::Symbols;
use super::view::PlacedPart;

/// Clients choose their own sizes and colours, so the boxes that are kept may have only this many cells.
const MAX_KEPT_CELLS: usize = 100_000;

/// The cells of a region, row by row. A covered cell always follows its wide character.
#[derive(Default)]
pub(super) struct Canvas {
    area: Rect,
    cells: Vec<Cell>,
    /// This may be true when there are none.
    has_wide_characters: bool,
}

impl Canvas {
    fn reset(&mut self, area: Rect) {
        self.area = area;
        self.has_wide_characters = false;
        self.cells.clear();
        self.cells.resize(area.area() as usize, Cell::BLANK);
    }

    pub fn rows(&mut self) -> impl Iterator<Item = &mut [Cell]> {
        self.cells.chunks_exact_mut(self.area.width.max(1).into())
    }

    /// Returns one row of an area that lies within the canvas, to be overwritten.
    #[inline]
    fn row_of(&mut self, area: Rect, number: u16) -> &mut [Cell] {
        let width = usize::from(self.area.width);
        let row = &mut self.cells[usize::from(area.y - self.area.y + number) * width..][..width];
        let start = usize::from(area.x - self.area.x);
        let end = start + usize::from(area.width);
        if self.has_wide_characters {
            erase_wide_character(row, start);
            erase_wide_character(row, end);
        }
        &mut row[start..end]
    }

    fn copy(&mut self, area: Rect, cells: &[Cell]) {
        for (number, cells) in (0..area.height).zip(cells.chunks(area.width.into())) {
            self.row_of(area, number).copy_from_slice(cells);
        }
    }
}

/// Erases the wide character that covers a cell, if one does, since a terminal cannot show a part of one.
fn erase_wide_character(row: &mut [Cell], covered: usize) {
    if row.get(covered) != Some(&Cell::COVERED) {
        return;
    }
    let is_uncovered = |&index: &usize| row[index] != Cell::COVERED;
    let start = (0..covered).rfind(is_uncovered).unwrap_or(0);
    let end = (covered..row.len()).find(is_uncovered).unwrap_or(row.len());
    row[start..end].fill(Cell::BLANK);
}

/// Renders ratatui widgets as cells, and keeps those of the solid boxes.
#[derive(Default)]
pub(super) struct CellMaker {
    table: CellTable,
    buffer: Buffer,
    solids: HashMap<(SolidBox, Size), Vec<Cell>>,
    kept_cells: usize,
}

impl CellMaker {
    /// Whether the maker should be replaced before the next frame. Its cells then lose their meaning.
    pub fn is_full(&self) -> bool {
        self.table.is_full() || self.kept_cells > MAX_KEPT_CELLS
    }

    pub fn table(&self) -> &CellTable {
        &self.table
    }

    /// Fills a canvas with a region. Each part must lie wholly inside the region, or wholly outside.
    pub fn paint_parts(&mut self, parts: &[PlacedPart], region: Rect, canvas: &mut Canvas) {
        canvas.reset(region);
        let inside = parts.iter().filter(|part| part.area.intersects(region));
        for (index, part) in inside.enumerate() {
            for number in (0..part.area.height).filter(|_| index > 0) {
                canvas.row_of(part.area, number).fill(Cell::BLANK);
            }
            part.paint(&mut PartPainter {
                maker: self,
                canvas,
                bounds: part.area,
            });
        }
    }

    pub fn paint(&mut self, paint: &Paint, area: Rect, canvas: &mut Canvas) {
        canvas.reset(area);
        paint(&mut PartPainter {
            maker: self,
            canvas,
            bounds: area,
        });
    }

    fn render(&mut self, area: Rect, render: &dyn Fn(Rect, &mut Buffer)) -> Vec<Cell> {
        self.buffer.resize(area);
        self.buffer.reset();
        render(area, &mut self.buffer);
        let mut cells = Vec::with_capacity(self.buffer.content.len());
        let (mut last_style, mut pen) = Default::default();
        for row in self.buffer.content.chunks(area.width.into()) {
            // ratatui may leave a character more columns than a terminal fills. Those are sent as blanks.
            let mut covered = 0;
            for cell in row {
                if covered > 0 {
                    covered -= 1;
                    cells.push(Cell::COVERED);
                    continue;
                }
                let style = CellStyle {
                    fg: cell.fg,
                    bg: cell.bg,
                    modifier: cell.modifier,
                };
                if style != last_style {
                    (last_style, pen) = (style, self.table.pen(style));
                }
                cells.push(match *cell.symbol().as_bytes() {
                    [byte] if is_printable_ascii(byte) => Cell::of(byte.into(), pen),
                    _ => {
                        covered = cell.symbol().width().saturating_sub(1);
                        self.table.cell(cell.symbol(), pen)
                    }
                });
            }
        }
        cells
    }
}

/// The painter of one part, which cuts off whatever leaves that part's area.
struct PartPainter<'a> {
    maker: &'a mut CellMaker,
    canvas: &'a mut Canvas,
    bounds: Rect,
}

impl PartPainter<'_> {
    #[inline]
    fn within_bounds(&self, area: Rect) -> Option<Rect> {
        let is_inside = area.x >= self.bounds.x && area.y >= self.bounds.y;
        let width = area.width.min(self.bounds.right().saturating_sub(area.x));
        let height = area.height.min(self.bounds.bottom().saturating_sub(area.y));
        (is_inside && width > 0 && height > 0).then_some(Rect {
            width,
            height,
            ..area
        })
    }
}

impl Painter for PartPainter<'_> {
    fn widget(&mut self, area: Rect, render: &dyn Fn(Rect, &mut Buffer)) {
        if let Some(area) = self.within_bounds(area) {
            self.canvas.copy(area, &self.maker.render(area, render));
            self.canvas.has_wide_characters = true;
        }
    }

    /// Copies a box's cells. It is rendered only the first time.
    fn solid(&mut self, area: Rect, solid: &SolidBox) {
        let Some(area) = self.within_bounds(area) else {
            return;
        };
        let key = (solid.clone(), area.as_size());
        if let Some(cells) = self.maker.solids.get(&key) {
            return self.canvas.copy(area, cells);
        }
        let cells = self
            .maker
            .render(area, &|area, buffer| solid.render(area, buffer));
        self.canvas.copy(area, &cells);
        self.maker.kept_cells += cells.len();
        self.maker.solids.insert(key, cells);
    }

    /// Sets the cells directly if each character is known to stand alone, which spares splitting the text
    /// into graphemes.
    fn text(&mut self, area: Rect, style: Style, text: &str) {
        let Some(area) = self.within_bounds(first_row(area)) else {
            return;
        };
        if text.bytes().all(is_printable_ascii) {
            let pen = self.maker.table.pen(style.into());
            let mut cells = text.bytes().map(|byte| Cell::of(byte.into(), pen));
            return self
                .canvas
                .row_of(area, 0)
                .fill_with(|| cells.next().unwrap_or(Cell::BLANK));
        }
        let columns = |c| Symbols::Narrow.certain_width(c);
        if !text.chars().all(|c| columns(c).is_some()) {
            let span = Span::styled(text, style);
            return self.widget(area, &|area, buffer| (&span).render(area, buffer));
        }
        let pen = self.maker.table.pen(style.into());
        self.canvas.has_wide_characters = true;
        let mut rest = self.canvas.row_of(area, 0);
        rest.fill(Cell::BLANK);
        for c in text.chars() {
            let count = columns(c).unwrap_or(1).into();
            let Some(([first, covered @ ..], after)) = rest.split_at_mut_checked(count) else {
                break;
            };
            *first = Cell::of(c, pen);
            covered.fill(Cell::COVERED);
            rest = after;
        }
    }
}

#[cfg(test)]
impl super::View {
    /// Returns the characters of the whole view.
    pub fn to_text(&self) -> String {
        let (mut maker, mut canvas) = <(CellMaker, Canvas)>::default();
        maker.paint_parts(self.parts(), self.area(), &mut canvas);
        let symbol = |&cell: &Cell| maker.table.symbol(cell, &mut [0; 4]).to_owned();
        let line = |row: &mut [Cell]| {
            let uncovered = row.iter().filter(|&&cell| cell != Cell::COVERED);
            String::from_iter(uncovered.map(symbol))
                .trim_end()
                .to_owned()
        };
        Vec::from_iter(canvas.rows().map(line)).join("\n")
    }
}

#[cfg(test)]
mod tests {
    use ratatui::style::Color;

    use super::*;
    use crate::term::View;

    #[test]
    fn what_is_kept_stays_bounded() {
        let (mut maker, mut canvas) = <(CellMaker, Canvas)>::default();
        for colour in 0..5000 {
            let mut view = View::new(Size::new(if colour < 2500 { 1 } else { 100 }, 2));
            let style = Style::new().bg(Color::from_u32(colour));
            view.add(SolidBox::blank(style), view.area());
            if maker.is_full() {
                maker = CellMaker::default();
            }
            assert!(maker.solids.values().flatten().count() <= MAX_KEPT_CELLS);
            maker.paint_parts(view.parts(), view.area(), &mut canvas);
            assert!(maker.table.style(canvas.cells[0].style()) == style.into());
        }
    }
}
