//! The colours of each theme.

use ratatui::style::{Color, Style};

/// A colour as red, green and blue, and the one that stands in for it among the 256.
#[derive(Clone, Copy)]
pub(super) struct PaletteColour(pub u32, pub u8);

pub(super) struct Palette {
    pub board: PaletteColour,
    pub empty: PaletteColour,
    pub new_tile: PaletteColour,
    pub card: PaletteColour,
    pub badge: PaletteColour,
    pub accent: PaletteColour,
    pub good: PaletteColour,
    pub faint: PaletteColour,
    /// From 2 to 131072. Larger tiles use the same colours again.
    pub tiles: [PaletteColour; 17],
}

pub(super) const DARK: Palette = Palette {
    board: PaletteColour(0x25242e, 235),
    empty: PaletteColour(0x33313f, 237),
    new_tile: PaletteColour(0xcdd0ec, 189),
    card: PaletteColour(0xf3ead8, 230),
    badge: PaletteColour(0xf5b83d, 214),
    accent: PaletteColour(0xd9730d, 166),
    good: PaletteColour(0x2f9e5b, 35),
    faint: PaletteColour(0x84828f, 244),
    tiles: [
        PaletteColour(0x595c78, 60),
        PaletteColour(0x3b67b5, 25),
        PaletteColour(0x35aab5, 37),
        PaletteColour(0x4fb56f, 71),
        PaletteColour(0xb5cc52, 149),
        PaletteColour(0xf3cd85, 222),
        PaletteColour(0xf5983a, 208),
        PaletteColour(0xf26a55, 203),
        PaletteColour(0xc42a5c, 161),
        PaletteColour(0x8a3dc2, 92),
        PaletteColour(0xffe11a, 226),
        PaletteColour(0x3fe8d0, 50),
        PaletteColour(0x6b95ff, 69),
        PaletteColour(0xff8ad8, 212),
        PaletteColour(0x8cf06a, 119),
        PaletteColour(0xa81616, 124),
        PaletteColour(0xffffff, 231),
    ],
};

pub(super) const LIGHT: Palette = Palette {
    board: PaletteColour(0xbbada0, 248),
    empty: PaletteColour(0xcdc1b4, 251),
    new_tile: PaletteColour(0xcbe6ff, 153),
    card: PaletteColour(0x4a4239, 238),
    badge: PaletteColour(0xf2b179, 215),
    accent: PaletteColour(0xb85c00, 130),
    good: PaletteColour(0x1f8a48, 28),
    faint: PaletteColour(0x7d766e, 243),
    tiles: [
        PaletteColour(0xf7f1e9, 255),
        PaletteColour(0xecd6a4, 223),
        PaletteColour(0xf5ad6e, 215),
        PaletteColour(0xf07f3c, 202),
        PaletteColour(0xf5837f, 210),
        PaletteColour(0xc22f1e, 160),
        PaletteColour(0xf5e27a, 228),
        PaletteColour(0xb0cc52, 149),
        PaletteColour(0x52b583, 72),
        PaletteColour(0x1f7089, 24),
        PaletteColour(0xffc400, 220),
        PaletteColour(0x7b4bb7, 97),
        PaletteColour(0x1f3d99, 19),
        PaletteColour(0xe87bb8, 211),
        PaletteColour(0x1d6b45, 22),
        PaletteColour(0x7fd4e8, 116),
        PaletteColour(0x2b2620, 235),
    ],
};

/// Neighbouring values alternate between dark and light, so that they differ in more than hue.
pub(super) const COLOUR_BLIND: Palette = Palette {
    board: PaletteColour(0x1f2226, 234),
    empty: PaletteColour(0x2d3137, 236),
    new_tile: PaletteColour(0xffffff, 231),
    card: PaletteColour(0xeef2f6, 255),
    badge: PaletteColour(0x56b4e9, 74),
    accent: PaletteColour(0x2b8fd6, 32),
    good: PaletteColour(0xc27d00, 172),
    faint: PaletteColour(0x82868c, 244),
    tiles: [
        PaletteColour(0x555e6a, 240),
        PaletteColour(0xa9d6f5, 153),
        PaletteColour(0x0067a5, 25),
        PaletteColour(0xf0e442, 227),
        PaletteColour(0xa84400, 88),
        PaletteColour(0x56b4e9, 74),
        PaletteColour(0x5b3794, 54),
        PaletteColour(0xe69f00, 214),
        PaletteColour(0x00694d, 23),
        PaletteColour(0xe5a8cb, 218),
        PaletteColour(0x1f3fd0, 20),
        PaletteColour(0xfff3c4, 230),
        PaletteColour(0x7a1f3d, 89),
        PaletteColour(0x5fd7b8, 79),
        PaletteColour(0x5c5200, 58),
        PaletteColour(0xc7c2ff, 183),
        PaletteColour(0x000000, 16),
    ],
};

/// The backgrounds that every colour terminal has, each with a text colour that can be read on it.
pub(super) const SIXTEEN_COLOUR_TILES: [Style; 7] = [
    Style::new().bg(Color::Gray).fg(Color::Black),
    Style::new().bg(Color::Cyan).fg(Color::Black),
    Style::new().bg(Color::Green).fg(Color::Black),
    Style::new().bg(Color::Yellow).fg(Color::Black),
    Style::new().bg(Color::Red).fg(Color::White),
    Style::new().bg(Color::Blue).fg(Color::White),
    Style::new().bg(Color::Magenta).fg(Color::White),
];
