//! The colours of each theme, for terminals and for browsers.

/// A colour as red, green and blue, and its replacement in the palette of 256.
#[derive(Clone, Copy)]
pub(crate) struct PaletteColour(pub u32, pub u8);

/// The colours that are backgrounds.
pub(crate) struct Palette {
    pub board: PaletteColour,
    pub empty: PaletteColour,
    pub card: PaletteColour,
    pub badge: PaletteColour,
    /// The tiles from 2 to 131072.
    pub tiles: [PaletteColour; 17],
}

/// The colours of text on the terminal's own background.
pub(crate) struct TextColours {
    pub accent: PaletteColour,
    pub good: PaletteColour,
    pub bad: PaletteColour,
    pub faint: PaletteColour,
}

pub(crate) const GOLD: PaletteColour = PaletteColour(0xffd23f, 220);

/// The tiles go from paper through orange and red to gold, and from 2048 on through deep colours.
const TILES: [PaletteColour; 17] = [
    PaletteColour(0xf4eee4, 255),
    PaletteColour(0xf3d9ae, 223),
    PaletteColour(0xf7b270, 215),
    PaletteColour(0xf58c42, 208),
    PaletteColour(0xf2684e, 203),
    PaletteColour(0xcf2d22, 160),
    PaletteColour(0xfaefa2, 229),
    PaletteColour(0xf8df62, 227),
    PaletteColour(0xf5c21b, 220),
    PaletteColour(0xd4950a, 178),
    PaletteColour(0x7d1fa8, 91),
    PaletteColour(0x5853d1, 62),
    PaletteColour(0x1566b0, 25),
    PaletteColour(0x0b6a6c, 23),
    PaletteColour(0x237d2f, 28),
    PaletteColour(0xb3175f, 125),
    PaletteColour(0x6fe3ee, 87),
];

pub(crate) const DARK: Palette = Palette {
    board: PaletteColour(0x2a2725, 235),
    empty: PaletteColour(0x3d3935, 237),
    card: PaletteColour(0x12100f, 233),
    badge: GOLD,
    tiles: TILES,
};

pub(crate) const LIGHT: Palette = Palette {
    board: PaletteColour(0xb3a496, 247),
    empty: PaletteColour(0xc9bdb0, 250),
    card: PaletteColour(0x3d3730, 236),
    badge: GOLD,
    tiles: TILES,
};

/// Neighbouring values alternate between dark and light, so that they differ in more than hue.
pub(crate) const COLOUR_BLIND: Palette = Palette {
    board: PaletteColour(0x1f2226, 234),
    empty: PaletteColour(0x2d3137, 236),
    card: PaletteColour(0x0c0d0f, 232),
    badge: PaletteColour(0x56b4e9, 74),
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

pub(crate) const TEXT_ON_DARK: TextColours = TextColours {
    accent: GOLD,
    good: PaletteColour(0x87d787, 114),
    bad: PaletteColour(0xff6b5e, 203),
    faint: PaletteColour(0x9a948c, 246),
};

pub(crate) const TEXT_ON_LIGHT: TextColours = TextColours {
    accent: PaletteColour(0xa85400, 130),
    good: PaletteColour(0x1b7a3e, 28),
    bad: PaletteColour(0xc4103a, 161),
    faint: PaletteColour(0x6f6962, 242),
};

/// These suit a terminal that has not said what its background is.
pub(crate) const TEXT_ON_EITHER: TextColours = TextColours {
    accent: PaletteColour(0xd9730d, 166),
    good: PaletteColour(0x2f9e5b, 35),
    bad: PaletteColour(0xe8264f, 197),
    faint: PaletteColour(0x85817b, 244),
};

pub(crate) const COLOUR_BLIND_TEXT: TextColours = TextColours {
    accent: PaletteColour(0x2b8fd6, 32),
    good: PaletteColour(0xc27d00, 172),
    bad: PaletteColour(0xd6409f, 169),
    faint: PaletteColour(0x82868c, 244),
};

/// The exponent of 2048, whose digits are gold.
pub(crate) const WINNING_EXPONENT: u8 = 11;

/// Returns a tile's index in the palette. Tiles above 131072 repeat the colours from 4096 up, and
/// never those of small tiles.
pub(crate) fn tile_index(exponent: u8) -> usize {
    match usize::from(exponent) {
        exponent @ ..=17 => exponent.saturating_sub(1),
        exponent => 11 + (exponent - 18) % 6,
    }
}

/// Whether a colour's luminance is over 21%. Squaring a channel is close enough to undoing its
/// gamma.
pub(crate) fn takes_black_text(channels: [u8; 3]) -> bool {
    let [red, green, blue] = channels.map(|channel| u32::from(channel).pow(2));
    21 * red + 72 * green + 7 * blue > 21 * 255 * 255
}
