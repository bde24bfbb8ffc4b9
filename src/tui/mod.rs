//! The screens that a player sees, built from ratatui widgets.
//!
//! An [`App`] holds one terminal's stack of screens. It gives keys and clicks to the top one, has
//! it update itself from the services, and asks it for a view.
//! `screen.rs` says what a screen is.
//!
//! To add a screen, write it in `screens/`, and give it a variant in `route.rs` and an arm in
//! `router.rs`. `screens/pages.rs` and `screens/lists.rs` have short ones to start from.
//!
//! Imports go down this list:
//!
//! | | |
//! |---|---|
//! | `app/`, `router` | keys and actions; the open screens, and opening one |
//! | `screens/` | the screens, of which none imports another |
//! | `components/` | the parts that several screens share, with their state |
//! | `screen`, `context`, `frame` | what screens implement, read and draw on |
//! | `widgets/` | ratatui widgets of our own, which know only the theme |
//! | `layout/`, `theme/`, `appearance`, `keys`, `route` | plain values |

mod app;
mod appearance;
mod components;
mod context;
mod frame;
mod keys;
mod layout;
mod notices;
mod pending;
mod popup;
pub(crate) mod route;
mod router;
mod screen;
mod screens;
#[cfg(test)]
mod testing;
mod theme;
mod widgets;

pub(crate) use self::app::App;
pub(crate) use self::appearance::Appearance;
pub(crate) use self::pending::Pending;
