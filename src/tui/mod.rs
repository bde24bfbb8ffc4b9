//! The screens that a player sees, built from ratatui widgets.
//!
//! An [`App`] holds one terminal's stack of screens. It gives keys and clicks to the top one, has
//! it update itself from the services, and asks it for a view.
//! `screen.rs` says what a screen is.
//!
//! To add a screen, write a file in `screens/`, and give it a variant in `route.rs` and an arm in
//! `router.rs`. `screens/room.rs` and `screens/challenges.rs` are short ones to start from.
//!
//! Imports go down this list:
//!
//! | | |
//! |---|---|
//! | `app`, `stack`, `router` | keys and actions; the open screens; opening one |
//! | `screens/` | a file or a folder for each; none imports another |
//! | `components/` | the parts that several screens share, with their state |
//! | `screen`, `action`, `context`, `frame` | what screens implement, return, read and draw on |
//! | `widgets/` | ratatui widgets of our own, which know only the theme |
//! | `layout/`, `theme`, `appearance`, `hint`, `target`, `route` | plain values |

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
