//! Something that a screen reads from the database while it goes on taking keys.

use futures_util::FutureExt;

use crate::service::RequestError;
use crate::tui::context::Context;
use crate::tui::pending::Pending;

pub(crate) struct Loading<T> {
    pending: Option<Pending<Result<T, RequestError>>>,
}

impl<T> Default for Loading<T> {
    fn default() -> Loading<T> {
        Loading { pending: None }
    }
}

impl<T: Send + 'static> Loading<T> {
    /// It does nothing while earlier work is running, so keys cannot pile up queries.
    pub fn start(
        &mut self,
        cx: &Context,
        work: impl Future<Output = Result<T, RequestError>> + Send + 'static,
    ) {
        let session = cx.session();
        let spawn = || Pending::spawn(work.boxed(), session.services(), session.waker());
        self.pending.get_or_insert_with(spawn);
    }

    pub fn is_running(&self) -> bool {
        self.pending.is_some()
    }

    /// The result, once. The session is woken when it is in.
    pub fn take(&mut self) -> Option<Result<T, RequestError>> {
        let result = self.pending.as_mut()?.try_take()?;
        self.pending = None;
        Some(result)
    }
}
