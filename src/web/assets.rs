//! The style sheet, the scripts and the icon, which are built into the program.

use std::sync::LazyLock;

use axum::http::header;
use axum::response::IntoResponse;

use crate::game::{MAX_EXPONENT, value_of};
use crate::model::palette::{self, Palette, PaletteColour, TextColours};
use crate::model::plain_text::digest;

const SCRIPT: &str = "text/javascript; charset=utf-8";

struct Asset {
    name: &'static str,
    content_type: &'static str,
    text: String,
}

macro_rules! asset {
    ($name:literal, $content_type:expr) => {
        Asset {
            name: $name,
            content_type: $content_type,
            text: include_str!(concat!("../../web/assets/", $name)).to_owned(),
        }
    };
}

static ASSETS: LazyLock<Vec<Asset>> = LazyLock::new(|| {
    let mut style = asset!("site.css", "text/css; charset=utf-8");
    style.text += &palette_css();
    vec![
        style,
        asset!("icon.svg", "image/svg+xml"),
        asset!("site.js", SCRIPT),
        asset!("board.js", SCRIPT),
        asset!("copy.js", SCRIPT),
        asset!("fetch.js", SCRIPT),
        asset!("live.js", SCRIPT),
        asset!("page.js", SCRIPT),
        asset!("recording.js", SCRIPT),
        asset!("replay.js", SCRIPT),
        asset!("stream.js", SCRIPT),
    ]
});

/// The version in the assets' addresses. It changes whenever an asset does, so browsers may keep
/// them for good.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let all: String = ASSETS.iter().map(|asset| asset.text.as_str()).collect();
    digest(&all).chars().take(10).collect()
});

pub(super) fn address(name: &str) -> String {
    format!("/assets/{}/{name}", *VERSION)
}

/// Finds an asset. During an upgrade a page may name another release's version, and then gets this
/// release's asset, marked as not to be kept.
pub(super) fn find(version: &str, name: &str) -> Option<impl IntoResponse + use<>> {
    let asset = ASSETS.iter().find(|asset| asset.name == name)?;
    let lifetime = if version == *VERSION {
        "max-age=31536000, immutable"
    } else {
        "no-store"
    };
    let headers = [
        (header::CONTENT_TYPE, asset.content_type),
        (header::CACHE_CONTROL, lifetime),
    ];
    Some((headers, asset.text.as_str()))
}

/// Returns the game's own colours, as the properties that `site.css` uses.
fn palette_css() -> String {
    let light = theme_rule(&palette::LIGHT, &palette::TEXT_ON_LIGHT);
    let dark = theme_rule(&palette::DARK, &palette::TEXT_ON_DARK);
    let tiles: String = (1..=MAX_EXPONENT).map(tile_rule).collect();
    format!("\n{light}\n@media (prefers-color-scheme: dark) {{ {dark} }}\n{tiles}")
}

fn theme_rule(palette: &Palette, text: &TextColours) -> String {
    let properties = [
        ("board", palette.board),
        ("empty", palette.empty),
        ("badge", palette.badge),
        ("accent", text.accent),
        ("good", text.good),
        ("faint", text.faint),
    ];
    let declarations = properties.map(|(name, colour)| format!("--{name}: {};", hex(colour)));
    format!(":root {{ {} }}", declarations.join(" "))
}

/// Returns the style of one tile, which is the same in the dark and the light theme.
fn tile_rule(exponent: u8) -> String {
    let background = palette::DARK.tiles[palette::tile_index(exponent)];
    let [_, channels @ ..] = background.0.to_be_bytes();
    let text = match exponent {
        palette::WINNING_EXPONENT => hex(palette::GOLD),
        _ if palette::takes_black_text(channels) => "#000".to_owned(),
        _ => "#fff".to_owned(),
    };
    let value = value_of(exponent).to_string();
    format!(
        "[data-tile=\"{value}\"] {{ background: {}; color: {text}; --digits: {}; }}\n",
        hex(background),
        value.len()
    )
}

fn hex(PaletteColour(rgb, _): PaletteColour) -> String {
    format!("#{rgb:06x}")
}
