//! `ssh host COMMAND`. A new command is a variant in `syntax`, and an arm here.

mod account;
mod admin;
mod browse;
pub(super) mod json;
mod syntax;

pub(super) use syntax::{Request, parse};

use self::syntax::{Print, Printing};
use super::contact::ConnectCommand;
use super::link::ClientIo;
use super::{Failure, Output, Stream};
use crate::hub::{Hub, PlayerSession};
use crate::model::name::width;
use crate::ui::format::fit;

/// What a command has to say, to a person and to a program.
struct Answer {
    text: String,
    json: String,
}

impl Answer {
    fn new(text: impl Into<String>, json: impl serde::Serialize) -> Answer {
        Answer { text: text.into(), json: serde_json::to_string(&json).unwrap_or_default() }
    }

    fn line(self, as_json: bool) -> String {
        (if as_json { self.json } else { self.text }) + "\n"
    }
}

/// Lines up rows under their headings, or gives `empty`. A heading that starts with `>` aligns right.
fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    empty: &str,
) -> String {
    let rows: Vec<_> = std::iter::once(headings.map(|heading| heading.trim_start_matches('>').to_owned()))
        .chain(rows)
        .collect();
    if rows.len() == 1 {
        return empty.to_owned();
    }
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| width(&row[column])).max().unwrap_or(0));
    let cell = |(column, text): (usize, &String)| match headings[column].starts_with('>') {
        true => " ".repeat(widths[column] - width(text)) + text,
        false => fit(text, widths[column]),
    };
    let line = |row: &[String; N]| {
        row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub(super) fn status(hub: &Hub, as_json: bool) -> String {
    admin::status(hub).line(as_json)
}

pub(super) async fn run(
    printing: Printing,
    visit: &PlayerSession,
    contact: &ConnectCommand,
    link: &mut ClientIo<impl Output>,
) -> Result<(), Failure> {
    let (command, as_json) = match printing {
        Printing::Replay(game) => return json::replay(game, visit, link).await,
        Printing::Answer { command, json } => (command, json),
    };
    let answer = match command {
        Print::Me => account::me(visit, contact).await?,
        Print::Top(top) => browse::top(&top, visit)?,
        Print::Games { name, limit } => browse::games(name.as_deref(), limit.into(), visit).await?,
        Print::Live => browse::live(visit),
        Print::Hint { mode, board } => {
            browse::hint(syntax::game_on(mode, Some(board)).map_err(Failure::Usage)?, visit, link).await?
        }
        Print::Name { new } => account::rename(&new.join(" "), visit).await?,
        Print::Private { setting } => account::privacy(setting, visit).await?,
        Print::Link { code: None, .. } => account::make_code(visit, contact).await?,
        Print::Link { code: Some(code), yes } => account::link(&code, yes, visit).await?,
        Print::Keys => account::keys(visit).await?,
        Print::Unlink { fingerprint } => account::unlink(&fingerprint, visit).await?,
        Print::Forget { yes } => account::forget(yes, visit).await?,
        Print::Admin(command) => admin::run(command, visit).await?,
    };
    link.say(Stream::Output, &answer.line(as_json)).await?;
    if contact.is_new_guest && visit.is_kept() {
        link.say(Stream::Errors, &contact.pass_note()).await?;
    }
    Ok(())
}
