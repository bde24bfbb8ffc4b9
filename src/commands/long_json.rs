//! Printing a JSON object whose lists are too long to hold in memory as text.

use std::iter::once;

use serde::Serialize;
use serde_json::Value;

use super::command::CommandError;
use crate::client::{ClientIo, MAX_WRITE, Output, Stream};
use crate::service::Services;

/// An object's text, in pieces that are made only as they are written.
pub(crate) struct LongJson {
    pieces: Box<dyn Iterator<Item = String> + Send>,
}

impl LongJson {
    /// Starts from `fields`, which is an object with at least one field.
    pub fn new(fields: Value) -> LongJson {
        let mut without_end = fields.to_string();
        without_end.pop();
        LongJson {
            pieces: Box::new(once(without_end)),
        }
    }

    /// Adds a field that is a list.
    pub fn with_list<T: Serialize>(
        self,
        name: &'static str,
        items: impl Iterator<Item = T> + Send + 'static,
    ) -> LongJson {
        let items = items.enumerate().map(|(index, item)| {
            let comma = if index == 0 { "" } else { "," };
            comma.to_owned() + &serde_json::to_string(&item).unwrap_or_default()
        });
        let list = once(format!(r#","{name}":["#))
            .chain(items)
            .chain(once("]".into()));
        LongJson {
            pieces: Box::new(self.pieces.chain(list)),
        }
    }

    pub async fn print(
        self,
        services: &Services,
        io: &ClientIo<impl Output>,
    ) -> Result<(), CommandError> {
        self.print_between("", "}\n", services, io).await
    }

    /// Prints the object between two texts. It is left open, so that `after` can add fields or
    /// close it.
    pub async fn print_between(
        mut self,
        before: &'static str,
        after: &str,
        services: &Services,
        io: &ClientIo<impl Output>,
    ) -> Result<(), CommandError> {
        self.pieces = Box::new(once(before.to_owned()).chain(self.pieces));
        loop {
            let next_part = move || (self.next_part(), self);
            let (text, rest) = services.background().run(next_part).await;
            if text.len() < MAX_WRITE {
                return Ok(io.print(Stream::Output, &(text + after)).await?);
            }
            io.send(Stream::Output, text.into()).await?;
            self = rest;
        }
    }

    /// Yields the whole text, one write at a time.
    pub fn into_parts(mut self) -> impl Iterator<Item = String> + Send {
        self.pieces = Box::new(self.pieces.chain(once("}\n".to_owned())));
        std::iter::repeat_with(move || self.next_part()).take_while(|part| !part.is_empty())
    }

    /// Returns enough text for one write, or else all that is left.
    fn next_part(&mut self) -> String {
        let mut text = String::new();
        while text.len() < MAX_WRITE
            && let Some(piece) = self.pieces.next()
        {
            text += &piece;
        }
        text
    }
}
