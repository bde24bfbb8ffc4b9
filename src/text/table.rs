//! A table: columns of typed cells, described once and then shown on a screen, as text or on a page.
//!
//! This file has the description and the renderer for text. The other two renderers are
//! `tui/components/table.rs` and `web/templates/parts/table.html`.

use std::fmt;

use super::Message;
use super::language::Language;
use super::value::Text;
use crate::model::accounts::Name;
use crate::model::plain_text::width;
use crate::model::site::WebPath;

/// Where a table is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    Screen,
    /// The output of a command.
    Command,
    /// The web site.
    Page,
}

/// A table's cell. A screen and a command show only its text, and a page also shows its link or its
/// colour.
pub(crate) enum Cell {
    Text(Text),
    Link(Text, WebPath),
    Tile(u64),
    /// A player's name, with the page that shows their game if they are playing it now.
    Player(Name, Option<WebPath>),
}

impl Cell {
    /// Makes a link, or plain text if there is no page to go to.
    pub fn link(text: impl Into<Text>, page: Option<WebPath>) -> Cell {
        match page {
            Some(page) => Cell::Link(text.into(), page),
            None => Cell::Text(text.into()),
        }
    }

    pub fn text(&self) -> Text {
        match self {
            Cell::Text(text) | Cell::Link(text, _) => text.clone(),
            Cell::Tile(value) => value.to_string().into(),
            Cell::Player(name, _) => name.into(),
        }
    }
}

impl<T: Into<Text>> From<T> for Cell {
    fn from(text: T) -> Cell {
        Cell::Text(text.into())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ColumnKind {
    Rank,
    Text,
    Number,
}

/// How a column's text stands out on a screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Faint,
    Good,
    Accent,
}

/// What becomes of a column on a screen or a page that is too narrow for all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WhenNarrow {
    Shorten,
    /// The column is dropped. Of several such columns, the last goes first.
    Drop,
    /// The column is dropped, and the chosen row's cell is shown below the table.
    MoveBelow,
}

pub(crate) struct Column {
    pub heading: Text,
    pub kind: ColumnKind,
    pub tone: Tone,
    pub when_narrow: WhenNarrow,
    pub min_width: u16,
    /// The cells, one for each row.
    pub cells: Vec<Cell>,
}

pub(crate) struct Table {
    pub columns: Vec<Column>,
    pub row_count: usize,
    /// The sentence that takes the place of a table with no rows.
    pub if_empty: Text,
}

impl Table {
    /// Starts to describe a table that has a row for each of `rows`.
    pub fn of<R>(medium: Medium, rows: &[R]) -> TableBuilder<'_, R> {
        TableBuilder {
            medium,
            rows,
            columns: Vec::new(),
        }
    }

    pub fn or_else(self, if_empty: impl Into<Text>) -> Table {
        Table {
            if_empty: if_empty.into(),
            ..self
        }
    }
}

/// A table being described, from left to right. The methods that take no heading change the last
/// column added.
pub(crate) struct TableBuilder<'a, R> {
    medium: Medium,
    rows: &'a [R],
    columns: Vec<Column>,
}

impl<'a, R> TableBuilder<'a, R> {
    /// Adds a column that is aligned left.
    pub fn text<C: Into<Cell>>(self, heading: impl Into<Text>, cell: impl Fn(&'a R) -> C) -> Self {
        self.column(ColumnKind::Text, heading.into(), cell)
    }

    /// Adds a column that is aligned right.
    pub fn number<C: Into<Cell>>(
        self,
        heading: impl Into<Text>,
        cell: impl Fn(&'a R) -> C,
    ) -> Self {
        self.column(ColumnKind::Number, heading.into(), cell)
    }

    /// Adds a column of ranks or places.
    pub fn rank<C: Into<Cell>>(self, cell: impl Fn(&'a R) -> C) -> Self {
        let heading = match self.medium {
            Medium::Screen => Text::EMPTY,
            Medium::Command => "RANK".into(),
            Medium::Page => Message::LabelPlace.into(),
        };
        self.column(ColumnKind::Rank, heading, cell)
    }

    /// Adds a column of players' names.
    pub fn player<C: Into<Cell>>(self, cell: impl Fn(&'a R) -> C) -> Self {
        match self.medium {
            Medium::Command => self.text("NAME", cell),
            Medium::Screen | Medium::Page => self.text(Message::LabelPlayer, cell),
        }
    }

    /// Adds a faint column that explains its row.
    pub fn description<C: Into<Cell>>(self, cell: impl Fn(&'a R) -> C) -> Self {
        let table = self.text("", cell).tone(Tone::Faint);
        table.change(|column| column.when_narrow = WhenNarrow::MoveBelow)
    }

    /// Keeps the column only in these media. Call it after the column's other changes.
    pub fn only(self, media: &[Medium]) -> Self {
        let is_kept = media.contains(&self.medium);
        self.only_if(is_kept)
    }

    pub fn only_if(mut self, is_kept: bool) -> Self {
        if !is_kept {
            self.columns.pop();
        }
        self
    }

    /// Makes the column faint, and drops it where there is no room for it.
    pub fn minor(self) -> Self {
        self.tone(Tone::Faint)
            .change(|column| column.when_narrow = WhenNarrow::Drop)
    }

    pub fn minor_if(self, is_minor: bool) -> Self {
        if is_minor { self.minor() } else { self }
    }

    pub fn tone(self, tone: Tone) -> Self {
        self.change(|column| column.tone = tone)
    }

    /// Sets a least width on screens, so that later columns stay in place while this one changes.
    pub fn at_least(self, width: u16) -> Self {
        self.change(|column| column.min_width = width)
    }

    pub fn build(self) -> Table {
        Table {
            columns: self.columns,
            row_count: self.rows.len(),
            if_empty: Text::EMPTY,
        }
    }

    /// Builds the table, with the sentence to show if it has no rows.
    pub fn or_else(self, if_empty: impl Into<Text>) -> Table {
        self.build().or_else(if_empty)
    }

    fn column<C: Into<Cell>>(
        mut self,
        kind: ColumnKind,
        heading: Text,
        cell: impl Fn(&'a R) -> C,
    ) -> Self {
        self.columns.push(Column {
            heading,
            kind,
            tone: Tone::Plain,
            when_narrow: WhenNarrow::Shorten,
            min_width: 0,
            cells: self.rows.iter().map(|row| cell(row).into()).collect(),
        });
        self
    }

    fn change(mut self, change: impl FnOnce(&mut Column)) -> Self {
        self.columns.last_mut().map(change);
        self
    }
}

/// Writes the table as a command prints it: in English, in columns, with no newline at the end.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.row_count == 0 {
            return self.if_empty.fmt(f);
        }
        let mut lines = vec![String::new(); 1 + self.row_count];
        for column in &self.columns {
            let texts = [column.heading.clone()]
                .into_iter()
                .chain(column.cells.iter().map(Cell::text));
            let texts: Vec<_> = texts
                .map(|text| text.translate(Language::ENGLISH))
                .collect();
            let widest = texts.iter().map(|text| width(text)).max().unwrap_or(0);
            for (line, text) in lines.iter_mut().zip(texts) {
                let padding = " ".repeat(widest - width(&text));
                match column.kind {
                    ColumnKind::Text => line.extend([&text, &*padding, "  "]),
                    ColumnKind::Rank | ColumnKind::Number => line.extend([&*padding, &text, "  "]),
                }
            }
        }
        f.write_str(&Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n"))
    }
}
