//! A remote terminal: its bytes as keys and clicks, and ratatui widgets as its bytes. Nothing here
//! does I/O or reads a clock.
//!
//! ratatui's `Terminal` keeps two full buffers, which would be 180 KB for each player, and draws
//! every widget in every frame. A [`Renderer`] keeps only the last [`View`], a short list of
//! widgets. It renders the regions in which the next view differs, and sends the cells that
//! changed.
//!
//! ```text
//! old and new View ─▶ damage (regions) ─▶ two Buffers ─▶ diff (cells) ─▶ AnsiBackend ─▶ bytes
//! ```

mod backend;
mod capabilities;
mod damage;
mod decoder;
mod diff;
pub(crate) mod escape;
mod font;
mod input;
mod key;
mod layouts;
mod mouse;
mod renderer;
mod size;
mod solid_box;
mod symbols;
mod view;

pub(crate) use capabilities::Capabilities;
pub(crate) use decoder::Decoder;
pub(crate) use font::Font;
pub(crate) use input::{Brightness, Gesture, SymbolWidth, TerminalInput, TerminalReply};
pub(crate) use key::Key;
pub(crate) use renderer::Renderer;
pub(crate) use size::{DEFAULT_SIZE, usable_size};
pub(crate) use solid_box::SolidBox;
pub(crate) use symbols::Symbols;
pub(crate) use view::{ComparableWidget, View};
