//! Waiting for the database before a terminal has its first screen.

use std::sync::Arc;

use futures_util::FutureExt;

use crate::client::{ClientIo, Output, StopReason, Stream};
use crate::model::disconnect::DisconnectReason;
use crate::service::Services;
use crate::text::{Language, Message};
use crate::tui::Pending;

/// Runs `work`. If it takes long, the player is told so, and can leave without its result.
pub(super) async fn wait_for<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
    services: &Arc<Services>,
    io: &mut ClientIo<impl Output>,
    language: Language,
) -> Result<T, StopReason> {
    let mut work = work.boxed();
    if let Some(result) = work.as_mut().now_or_never() {
        return Ok(result);
    }
    let mut pending = Pending::default();
    pending.start_for(services, io.inbox().waker(), work);
    let mut has_told = false;
    loop {
        if let Some(result) = pending.take() {
            return Ok(result);
        }
        if services.is_closing() {
            return Err(StopReason::Disconnected(DisconnectReason::Shutdown));
        }
        // Until the work is slow, a client that typed ahead and left still gets its keys played.
        if Some(services.now()) < pending.slow_at() {
            io.wait(pending.slow_at()).await;
        } else if let Some(reason) = io.inbox().stop_reason() {
            return Err(reason);
        } else if has_told {
            io.wait(None).await;
        } else {
            has_told = true;
            let text = Message::Waiting.translate(language);
            io.print(Stream::Errors, &format!("{text}\n")).await?;
        }
    }
}
