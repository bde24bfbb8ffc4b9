use super::*;

/// xterm's defaults, which the test takes to be the terminal's settings.
const SIXTEEN: [(Color, u32); 16] = [
    (Color::Black, 0x000000),
    (Color::Red, 0xcd0000),
    (Color::Green, 0x00cd00),
    (Color::Yellow, 0xcdcd00),
    (Color::Blue, 0x0000ee),
    (Color::Magenta, 0xcd00cd),
    (Color::Cyan, 0x00cdcd),
    (Color::Gray, 0xe5e5e5),
    (Color::DarkGray, 0x7f7f7f),
    (Color::LightRed, 0xff0000),
    (Color::LightGreen, 0x00ff00),
    (Color::LightYellow, 0xffff00),
    (Color::LightBlue, 0x5c5cff),
    (Color::LightMagenta, 0xff00ff),
    (Color::LightCyan, 0x00ffff),
    (Color::White, 0xffffff),
];

/// In CIE XYZ, as shares of white.
fn xyz(colour: Option<Color>) -> [f64; 3] {
    let named = SIXTEEN.iter().find(|(name, _)| Some(*name) == colour);
    let colour = named.map(|&(_, rgb)| Color::from_u32(rgb)).or(colour);
    let linear = |channel: u8| match f64::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    };
    let [red, green, blue] = red_green_blue(colour.unwrap()).unwrap().map(linear);
    [
        0.4339 * red + 0.3762 * green + 0.1899 * blue,
        0.2126 * red + 0.7152 * green + 0.0722 * blue,
        0.0177 * red + 0.1095 * green + 0.8728 * blue,
    ]
}

/// As the Web Content Accessibility Guidelines define it.
fn contrast(a: Option<Color>, b: Option<Color>) -> f64 {
    let [a, b] = [a, b].map(|colour| xyz(colour)[1] + 0.05);
    a.max(b) / a.min(b)
}

/// The CIE76 difference. About 2 can just be seen.
fn difference(a: Option<Color>, b: Option<Color>) -> f64 {
    let [a, b] = [a, b].map(|colour| {
        let [x, y, z] = xyz(colour).map(|share| share.cbrt().max(16.0 / 116.0));
        [116.0 * y, 500.0 * (x - y), 200.0 * (y - z)]
    });
    (0..3).map(|i| (a[i] - b[i]).powi(2)).sum::<f64>().sqrt()
}

fn themes(depths: &[ColourDepth]) -> Vec<Theme> {
    let names = [ThemeName::Dark, ThemeName::Light, ThemeName::ColourBlind];
    let with_name = |name| depths.iter().map(move |&d| Theme::new(Some(name), d, None));
    names.into_iter().flat_map(with_name).collect()
}

const MANY: [ColourDepth; 2] = [ColourDepth::True, ColourDepth::Indexed];
const ALL: [ColourDepth; 3] = [
    ColourDepth::True,
    ColourDepth::Indexed,
    ColourDepth::Sixteen,
];

#[test]
fn text_on_any_background_has_a_contrast_of_four_and_a_half() {
    for theme in themes(&ALL) {
        let mut styles: Vec<_> = (0..=30).map(|exponent| theme.tile(exponent)).collect();
        styles.push(theme.style(StyleRole::Badge));
        if theme.has_many_colours() {
            styles.extend([StyleRole::Card, StyleRole::CardTitle].map(|role| theme.style(role)));
        }
        for style in styles {
            assert!(contrast(style.fg, style.bg) >= 4.5, "{theme:?} {style:?}");
        }
    }
}

#[test]
fn text_suits_a_background_that_is_known() {
    for (brightness, page) in [(Brightness::Dark, 0x1e1e1e), (Brightness::Light, 0xffffff)] {
        for depth in MANY {
            let theme = Theme::new(None, depth, Some(brightness));
            for role in [
                StyleRole::Accent,
                StyleRole::Good,
                StyleRole::Bad,
                StyleRole::Faint,
            ] {
                let contrast = contrast(theme.style(role).fg, Some(Color::from_u32(page)));
                assert!(contrast >= 4.5, "{theme:?} {role:?}");
            }
        }
    }
}

#[test]
fn each_tile_differs_plainly_from_the_next_and_from_an_empty_cell() {
    for theme in themes(&ALL) {
        for exponent in 1..=17 {
            for other in [0, exponent - 1] {
                let difference = difference(theme.tile(exponent).bg, theme.tile(other).bg);
                assert!(difference >= 15.0, "{theme:?} {exponent} {other}");
            }
        }
    }
}

#[test]
fn no_two_tiles_have_one_colour_while_colours_last() {
    for theme in themes(&ALL) {
        let backgrounds = if theme.has_many_colours() { 17 } else { 14 };
        for exponent in 1..=17 {
            let tile = theme.tile(exponent);
            for smaller in (1..exponent).map(|exponent| theme.tile(exponent)) {
                assert!(tile.bg != smaller.bg || exponent > backgrounds, "{theme:?}");
                assert_ne!(tile, smaller);
            }
        }
    }
}

#[test]
fn colour_blind_tiles_differ_in_brightness_from_the_next() {
    for depth in MANY {
        let theme = Theme::new(Some(ThemeName::ColourBlind), depth, None);
        for exponent in 1..17 {
            let contrast = contrast(theme.tile(exponent).bg, theme.tile(exponent + 1).bg);
            assert!(contrast >= 2.5, "{theme:?} {exponent}");
        }
    }
}

#[test]
fn no_tile_vanishes_where_bright_backgrounds_are_plain() {
    let theme = Theme::new(None, ColourDepth::Sixteen, None);
    let index = |colour| {
        SIXTEEN
            .iter()
            .position(|(name, _)| Some(*name) == colour)
            .unwrap()
    };
    for tile in (1..=17).map(|exponent| theme.tile(exponent)) {
        let shown = index(tile.bg) % 8;
        assert!(
            ![index(tile.fg), index(theme.tile(0).bg)].contains(&shown),
            "{tile:?}"
        );
    }
}
