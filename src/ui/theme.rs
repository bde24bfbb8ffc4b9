//! Colours. Text outside the board sits on the terminal's own background, in tones that read on
//! dark and light alike.

use ratatui::style::{Color, Modifier, Style};

use crate::model::player::{ColourDepth, ThemeName};

/// What a piece of text is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StyleRole {
    Plain,
    Strong,
    Faint,
    Accent,
    Good,
    /// The logo, and the chosen line of a list.
    Badge,
    Board,
    Card,
    CardTitle,
}

/// A colour in true colour, and its stand-in among the 256.
#[derive(Clone, Copy)]
struct Paint(u32, u8);

struct Palette {
    board: Paint,
    empty: Paint,
    /// The tile that has just appeared.
    fresh: Paint,
    card: Paint,
    badge: Paint,
    accent: Paint,
    good: Paint,
    faint: Paint,
    /// From 2 to 131072. Larger tiles go round again.
    tiles: [Paint; 17],
}

#[rustfmt::skip]
const DARK: Palette = Palette {
    board: Paint(0x25242e, 235), empty: Paint(0x33313f, 237), fresh: Paint(0xcdd0ec, 189),
    card: Paint(0xf3ead8, 230), badge: Paint(0xf5b83d, 214),
    accent: Paint(0xd9730d, 166), good: Paint(0x2f9e5b, 35), faint: Paint(0x84828f, 244),
    tiles: [
        Paint(0x595c78, 60), Paint(0x3b67b5, 25), Paint(0x35aab5, 37), Paint(0x4fb56f, 71),
        Paint(0xb5cc52, 149), Paint(0xf3cd85, 222), Paint(0xf5983a, 208), Paint(0xf26a55, 203),
        Paint(0xc42a5c, 161), Paint(0x8a3dc2, 92), Paint(0xffe11a, 226), Paint(0x3fe8d0, 50),
        Paint(0x6b95ff, 69), Paint(0xff8ad8, 212), Paint(0x8cf06a, 119), Paint(0xa81616, 124),
        Paint(0xffffff, 231),
    ],
};

#[rustfmt::skip]
const LIGHT: Palette = Palette {
    board: Paint(0xbbada0, 248), empty: Paint(0xcdc1b4, 251), fresh: Paint(0xcbe6ff, 153),
    card: Paint(0x4a4239, 238), badge: Paint(0xf2b179, 215),
    accent: Paint(0xb85c00, 130), good: Paint(0x1f8a48, 28), faint: Paint(0x7d766e, 243),
    tiles: [
        Paint(0xf7f1e9, 255), Paint(0xecd6a4, 223), Paint(0xf5ad6e, 215), Paint(0xf07f3c, 202),
        Paint(0xf5837f, 210), Paint(0xc22f1e, 160), Paint(0xf5e27a, 228), Paint(0xb0cc52, 149),
        Paint(0x52b583, 72), Paint(0x1f7089, 24), Paint(0xffc400, 220), Paint(0x7b4bb7, 97),
        Paint(0x1f3d99, 19), Paint(0xe87bb8, 211), Paint(0x1d6b45, 22), Paint(0x7fd4e8, 116),
        Paint(0x2b2620, 235),
    ],
};

/// Neighbouring values alternate between dark and light, so hue is never all that parts them.
#[rustfmt::skip]
const COLOUR_BLIND: Palette = Palette {
    board: Paint(0x1f2226, 234), empty: Paint(0x2d3137, 236), fresh: Paint(0xffffff, 231),
    card: Paint(0xeef2f6, 255), badge: Paint(0x56b4e9, 74),
    accent: Paint(0x2b8fd6, 32), good: Paint(0xc27d00, 172), faint: Paint(0x82868c, 244),
    tiles: [
        Paint(0x555e6a, 240), Paint(0xa9d6f5, 153), Paint(0x0067a5, 25), Paint(0xf0e442, 227),
        Paint(0xa84400, 88), Paint(0x56b4e9, 74), Paint(0x5b3794, 54), Paint(0xe69f00, 214),
        Paint(0x00694d, 23), Paint(0xe5a8cb, 218), Paint(0x1f3fd0, 20), Paint(0xfff3c4, 230),
        Paint(0x7a1f3d, 89), Paint(0x5fd7b8, 79), Paint(0x5c5200, 58), Paint(0xc7c2ff, 183),
        Paint(0x000000, 16),
    ],
};

/// The backgrounds that every colour terminal has, each with a text colour that reads on it.
const BASIC_TILES: [(Color, Color); 7] = [
    (Color::Gray, Color::Black),
    (Color::Cyan, Color::Black),
    (Color::Green, Color::Black),
    (Color::Yellow, Color::Black),
    (Color::Red, Color::White),
    (Color::Blue, Color::White),
    (Color::Magenta, Color::White),
];

/// The red, green and blue of a colour, where they do not depend on the terminal's settings.
pub(super) fn channels(colour: Color) -> Option<[u8; 3]> {
    match colour {
        Color::Rgb(red, green, blue) => Some([red, green, blue]),
        Color::Indexed(grey @ 232..) => Some([8 + 10 * (grey - 232); 3]),
        Color::Indexed(cube @ 16..) => {
            Some([36, 6, 1].map(|place| [0, 95, 135, 175, 215, 255][usize::from((cube - 16) / place % 6)]))
        }
        _ => None,
    }
}

/// A theme as one terminal shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Theme {
    pub theme: ThemeName,
    pub depth: ColourDepth,
    pub ascii: bool,
}

impl Theme {
    fn palette(self) -> &'static Palette {
        match self.theme {
            ThemeName::Dark => &DARK,
            ThemeName::Light => &LIGHT,
            ThemeName::ColourBlind => &COLOUR_BLIND,
        }
    }

    /// Whether there are colours enough to tell a board's parts apart without marks.
    pub(super) fn is_rich(self) -> bool {
        matches!(self.depth, ColourDepth::True | ColourDepth::Indexed)
    }

    fn colour(self, Paint(rgb, index): Paint) -> Color {
        if self.depth == ColourDepth::True { Color::from_u32(rgb) } else { Color::Indexed(index) }
    }

    /// A background, with black or white text: whichever stands out more.
    fn surface(self, paint: Paint) -> Style {
        let background = self.colour(paint);
        let [red, green, blue] =
            channels(background).unwrap_or_default().map(|channel| u32::from(channel).pow(2));
        let light = 21 * red + 72 * green + 7 * blue > 21 * 255 * 255;
        Style::new().bg(background).fg(Color::Indexed(if light { 16 } else { 231 }))
    }

    /// The style of a tile, or of an empty cell for exponent 0.
    pub(super) fn tile(self, exponent: u8, fresh: bool) -> Style {
        let (palette, step) = (self.palette(), usize::from(exponent.saturating_sub(1)));
        match (self.depth, exponent) {
            (ColourDepth::Mono | ColourDepth::Sixteen, 0) => Style::new(),
            (ColourDepth::Mono, _) => Style::new().add_modifier(Modifier::REVERSED),
            (ColourDepth::Sixteen, _) => {
                let (background, text) = BASIC_TILES[step % BASIC_TILES.len()];
                Style::new().bg(background).fg(text)
            }
            (_, 0) => self.surface(palette.empty),
            _ if fresh => self.surface(palette.fresh).add_modifier(Modifier::BOLD),
            _ => self.surface(palette.tiles[step % palette.tiles.len()]).add_modifier(Modifier::BOLD),
        }
    }

    pub(super) fn style(self, tone: StyleRole) -> Style {
        let (plain, palette) = (Style::new(), self.palette());
        let bold = plain.add_modifier(Modifier::BOLD);
        match (self.depth, tone) {
            (_, StyleRole::Plain) => plain,
            (_, StyleRole::Strong) | (ColourDepth::Mono, StyleRole::Accent) => bold,
            (ColourDepth::Mono, StyleRole::Good)
            | (ColourDepth::Mono | ColourDepth::Sixteen, StyleRole::Faint | StyleRole::Board) => plain,
            (ColourDepth::Mono | ColourDepth::Sixteen, StyleRole::Card | StyleRole::CardTitle)
            | (ColourDepth::Mono, StyleRole::Badge) => plain.add_modifier(Modifier::REVERSED),
            (ColourDepth::Sixteen, StyleRole::Accent) => bold.fg(Color::Magenta),
            (ColourDepth::Sixteen, StyleRole::Good) => plain.fg(Color::Green),
            (ColourDepth::Sixteen, StyleRole::Badge) => plain.bg(Color::Yellow).fg(Color::Black),
            (_, StyleRole::Faint) => plain.fg(self.colour(palette.faint)),
            (_, StyleRole::Accent) => bold.fg(self.colour(palette.accent)),
            (_, StyleRole::Good) => plain.fg(self.colour(palette.good)),
            (_, StyleRole::Badge) => self.surface(palette.badge).patch(bold),
            (_, StyleRole::Board) => self.surface(palette.board),
            (_, StyleRole::Card) => self.surface(palette.card),
            (_, StyleRole::CardTitle) => self.surface(palette.card).patch(bold),
        }
    }
}
