//! Reading the file that a command is sent on its standard input.

use super::command::CommandError;
use crate::client::{ClientIo, Output, StopReason};
use crate::model::time::{MINUTE, Millis};
use crate::service::Services;
use crate::text::Text;

/// A file must have come whole within this time.
const TIMEOUT: Millis = 2 * MINUTE;

/// Waits for the whole file. `example` is a command that sends one, and `too_large` is the refusal of
/// a file that overflows the inbox.
pub(super) async fn read(
    example: &str,
    too_large: impl Into<Text>,
    services: &Services,
    io: &mut ClientIo<impl Output>,
) -> Result<Vec<u8>, CommandError> {
    let cure = format!("Send it as in `ssh HOST {example}`, without -t.");
    if io.is_terminal() {
        let problem = format!("A terminal cannot send a file. {cure}");
        return Err(CommandError::Usage(problem));
    }
    let give_up_at = services.now() + TIMEOUT;
    loop {
        match io.inbox().stop_reason() {
            Some(StopReason::Flooded) => return Err(CommandError::refused(too_large)),
            Some(reason) => return Err(reason.into()),
            None => {}
        }
        if let Some(file) = io.inbox().take_whole() {
            return Ok(file);
        }
        if services.now() >= give_up_at {
            return Err(CommandError::refused(format!("No whole file came. {cure}")));
        }
        io.wait(Some(give_up_at)).await;
    }
}
