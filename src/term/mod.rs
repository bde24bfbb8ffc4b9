//! A remote terminal: its bytes as keys and clicks, and ratatui widgets as its bytes. Nothing here
//! does I/O or reads a clock.
//!
//! ratatui's `Terminal` keeps two full buffers, which would be 180 KB for each player, and draws
//! every widget in every frame. A [`Renderer`] keeps only the last [`View`], a short list of
//! values. It paints the regions in which the next view differs, and sends the cells that changed.
//!
//! ```text
//! old and new View ─▶ changed regions ─▶ two Canvases ─▶ Encoder ─▶ bytes
//! ```

mod canvas;
mod capabilities;
mod cells;
mod changes;
mod damage;
mod decoder;
mod encoder;
pub(crate) mod escape;
mod input;
mod part;
mod renderer;
mod solid_box;
mod symbols;
#[cfg(test)]
pub(crate) mod testing;
mod view;

pub(crate) use self::capabilities::{Capabilities, DEFAULT_SIZE, usable_size};
pub(crate) use self::decoder::Decoder;
pub(crate) use self::input::{Brightness, Gesture, Key, SymbolWidth, TerminalInput, TerminalReply};
pub(crate) use self::part::{Changes, Painter, Part, WidgetPart};
pub(crate) use self::renderer::Renderer;
pub(crate) use self::solid_box::{Font, SolidBox};
pub(crate) use self::symbols::Symbols;
pub(crate) use self::view::View;
