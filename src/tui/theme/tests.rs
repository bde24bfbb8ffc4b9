use super::*;

fn luminance(colour: Option<Color>) -> f64 {
    let linear = |channel: u8| match f64::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    };
    let [red, green, blue] = red_green_blue(colour.unwrap()).unwrap().map(linear);
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// As the Web Content Accessibility Guidelines define it.
fn contrast(a: Option<Color>, b: Option<Color>) -> f64 {
    (luminance(a).max(luminance(b)) + 0.05) / (luminance(a).min(luminance(b)) + 0.05)
}

fn with_many_colours(name: ThemeName) -> [Theme; 2] {
    [ColourDepth::True, ColourDepth::Indexed].map(|depth| Theme::new(name, depth))
}

#[test]
fn tiles_have_a_contrast_of_four_and_a_half_and_no_two_are_alike() {
    let names = [ThemeName::Dark, ThemeName::Light, ThemeName::ColourBlind];
    for theme in names.into_iter().flat_map(with_many_colours) {
        let mut tiles: Vec<_> = (0..=17).map(|exponent| theme.tile(exponent)).collect();
        tiles.push(theme.new_tile(1));
        for style in tiles
            .iter()
            .chain(&[theme.style(StyleRole::Card), theme.style(StyleRole::Badge)])
        {
            let alike = tiles.iter().filter(|other| other.bg == style.bg);
            assert!(contrast(style.fg, style.bg) >= 4.5, "{theme:?} {style:?}");
            assert!(alike.count() <= 1, "{theme:?} {style:?}");
        }
    }
}

#[test]
fn colour_blind_tiles_differ_in_brightness_from_the_next() {
    for theme in with_many_colours(ThemeName::ColourBlind) {
        for exponent in 1..17 {
            let contrast = contrast(theme.tile(exponent).bg, theme.tile(exponent + 1).bg);
            assert!(contrast >= 2.5, "{theme:?} {exponent}");
        }
    }
}
