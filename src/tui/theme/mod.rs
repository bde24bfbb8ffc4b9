//! Colours. Text outside the board sits on the terminal's own background.

#[cfg(test)]
mod tests;

use ratatui::style::{Color, Style};

use crate::model::accounts::{ColourDepth, ThemeName};
use crate::model::palette::{
    self, Palette, PaletteColour, TextColours, WINNING_EXPONENT, tile_index,
};
use crate::term::Brightness;

/// Black from the 256 colours, which unlike the first 16 do not depend on the terminal's settings.
const BLACK: Color = Color::Indexed(16);
const WHITE: Color = Color::Indexed(231);

/// What a piece of text is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StyleRole {
    Plain,
    Strong,
    Faint,
    Accent,
    Good,
    Bad,
    /// The logo, and the chosen row of a list.
    Badge,
    Board,
    /// Where text is typed.
    Field,
    Card,
    CardTitle,
}

/// A set of colours, as one terminal can show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Theme {
    name: ThemeName,
    depth: ColourDepth,
    /// The brightness of the terminal's own background, if it has said.
    background: Option<Brightness>,
}

impl Theme {
    /// Makes a theme. With no name, it is chosen by the terminal's background.
    pub(super) fn new(
        name: Option<ThemeName>,
        depth: ColourDepth,
        background: Option<Brightness>,
    ) -> Theme {
        let suits_terminal = match background {
            Some(Brightness::Light) => ThemeName::Light,
            Some(Brightness::Dark) | None => ThemeName::Dark,
        };
        Theme {
            name: name.unwrap_or(suits_terminal),
            depth,
            background,
        }
    }

    pub(super) fn has_colours(self) -> bool {
        self.depth != ColourDepth::Mono
    }

    /// Whether colour alone can mark empty cells.
    pub(super) fn has_many_colours(self) -> bool {
        matches!(self.depth, ColourDepth::True | ColourDepth::Indexed)
    }

    pub(super) fn style(self, role: StyleRole) -> Style {
        match self.depth {
            ColourDepth::True | ColourDepth::Indexed => self.style_from_palette(role),
            ColourDepth::Sixteen => style_in_sixteen_colours(role),
            ColourDepth::Mono => style_without_colour(role),
        }
    }

    /// Returns the style of a tile, or of an empty cell for exponent 0.
    pub(super) fn tile(self, exponent: u8) -> Style {
        let palette = self.palette();
        let index = tile_index(exponent);
        match (self.depth, exponent) {
            (ColourDepth::Mono | ColourDepth::Sixteen, 0) => self.style(StyleRole::Board),
            (ColourDepth::Mono, _) => Style::new().reversed(),
            (ColourDepth::Sixteen, _) => SIXTEEN_COLOUR_TILES[index],
            (_, 0) => self.text_on(palette.empty),
            (_, WINNING_EXPONENT) => {
                let style = self.text_on(palette.tiles[index]).bold();
                style.fg(self.colour(palette::GOLD))
            }
            (_, _) => self.text_on(palette.tiles[index]).bold(),
        }
    }

    fn style_from_palette(self, role: StyleRole) -> Style {
        let palette = self.palette();
        let text = self.text_colours();
        match role {
            StyleRole::Plain => Style::new(),
            StyleRole::Strong => Style::new().bold(),
            StyleRole::Faint => Style::new().fg(self.colour(text.faint)),
            StyleRole::Accent => Style::new().fg(self.colour(text.accent)).bold(),
            StyleRole::Good => Style::new().fg(self.colour(text.good)),
            StyleRole::Bad => Style::new().fg(self.colour(text.bad)).bold(),
            StyleRole::Badge => self.text_on(palette.badge).bold(),
            StyleRole::Board => self.text_on(palette.board),
            StyleRole::Field => self.text_on(palette.empty),
            StyleRole::Card => self.text_on(palette.card),
            StyleRole::CardTitle => {
                let style = self.text_on(palette.card).bold();
                style.fg(self.colour(palette.badge))
            }
        }
    }

    fn palette(self) -> &'static Palette {
        match self.name {
            ThemeName::Dark => &palette::DARK,
            ThemeName::Light => &palette::LIGHT,
            ThemeName::ColourBlind => &palette::COLOUR_BLIND,
        }
    }

    fn text_colours(self) -> &'static TextColours {
        match (self.name, self.background) {
            (ThemeName::ColourBlind, _) => &palette::COLOUR_BLIND_TEXT,
            (_, Some(Brightness::Dark)) => &palette::TEXT_ON_DARK,
            (_, Some(Brightness::Light)) | (ThemeName::Light, None) => &palette::TEXT_ON_LIGHT,
            (ThemeName::Dark, None) => &palette::TEXT_ON_EITHER,
        }
    }

    fn colour(self, PaletteColour(rgb, index): PaletteColour) -> Color {
        if self.depth == ColourDepth::True {
            Color::from_u32(rgb)
        } else {
            Color::Indexed(index)
        }
    }

    /// Returns a background with black or white text, whichever stands out more.
    fn text_on(self, background: PaletteColour) -> Style {
        let background = self.colour(background);
        Style::new()
            .bg(background)
            .fg(if is_light(background) { BLACK } else { WHITE })
    }
}

fn style_in_sixteen_colours(role: StyleRole) -> Style {
    match role {
        StyleRole::Accent => Style::new().fg(Color::Magenta).bold(),
        StyleRole::Good => Style::new().fg(Color::Green),
        StyleRole::Bad => Style::new().fg(Color::Red).bold(),
        StyleRole::Badge => Style::new().fg(Color::Black).bg(Color::Yellow),
        StyleRole::Board => Style::new().fg(Color::Gray).bg(Color::Black),
        _ => style_without_colour(role),
    }
}

fn style_without_colour(role: StyleRole) -> Style {
    match role {
        StyleRole::Plain | StyleRole::Faint | StyleRole::Good | StyleRole::Board => Style::new(),
        StyleRole::Strong | StyleRole::Accent | StyleRole::Bad => Style::new().bold(),
        StyleRole::Badge | StyleRole::Field | StyleRole::Card | StyleRole::CardTitle => {
            Style::new().reversed()
        }
    }
}

fn is_light(colour: Color) -> bool {
    palette::takes_black_text(red_green_blue(colour).unwrap_or_default())
}

/// Returns a colour's channels, or `None` if it depends on the terminal's settings.
fn red_green_blue(colour: Color) -> Option<[u8; 3]> {
    // Colours 16 to 231 are all mixes of six levels of red, green and blue. The rest are greys.
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    match colour {
        Color::Rgb(red, green, blue) => Some([red, green, blue]),
        Color::Indexed(grey @ 232..) => Some([8 + 10 * (grey - 232); 3]),
        Color::Indexed(mix @ 16..) => {
            Some([36, 6, 1].map(|place| LEVELS[usize::from((mix - 16) / place % 6)]))
        }
        _ => None,
    }
}

/// The tiles from 2 to 131072 in sixteen colours, on a black board.
///
/// The Linux console shows a bright background as the plain one. So the two of each pair are seven
/// doublings apart, and bright black is not used. The last three repeat a background with another
/// colour of text.
const SIXTEEN_COLOUR_TILES: [Style; 17] = [
    Style::new().bg(Color::White).fg(Color::Black),
    Style::new().bg(Color::Yellow).fg(Color::Black),
    Style::new().bg(Color::Red).fg(Color::White),
    Style::new().bg(Color::Magenta).fg(Color::White),
    Style::new().bg(Color::Blue).fg(Color::White),
    Style::new().bg(Color::Cyan).fg(Color::Black),
    Style::new().bg(Color::Green).fg(Color::Black),
    Style::new().bg(Color::Gray).fg(Color::Blue),
    Style::new().bg(Color::LightYellow).fg(Color::Black),
    Style::new().bg(Color::LightRed).fg(Color::Black),
    Style::new().bg(Color::LightMagenta).fg(Color::Black),
    Style::new().bg(Color::LightBlue).fg(Color::White),
    Style::new().bg(Color::LightCyan).fg(Color::Blue),
    Style::new().bg(Color::LightGreen).fg(Color::Blue),
    Style::new().bg(Color::Blue).fg(Color::LightYellow),
    Style::new().bg(Color::Cyan).fg(Color::Blue),
    Style::new().bg(Color::Red).fg(Color::LightYellow),
];
