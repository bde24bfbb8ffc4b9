//! Telling a person that a command is still at work.

use std::time::Duration;

use crate::model::time::NOTICEABLE_WAIT;

/// Runs `work`. If `may_tell` is set and the work outlasts [`NOTICEABLE_WAIT`], `tell` is given a
/// line that says so.
pub(crate) async fn with_progress<T, F: Future>(
    work: impl Future<Output = T>,
    may_tell: bool,
    tell: impl FnOnce(&'static str) -> F,
) -> T {
    let telling = async {
        tokio::time::sleep(Duration::from_millis(NOTICEABLE_WAIT as u64)).await;
        tell("Working...\n").await;
        std::future::pending().await
    };
    tokio::select! {
        biased;
        done = work => done,
        never = telling, if may_tell => never,
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;

    use super::*;

    #[tokio::test]
    async fn slow_work_is_told_of_only_where_that_is_asked() {
        let (sender, told) = oneshot::channel();
        let tell = async |text| sender.send(text);
        assert_eq!(with_progress(told, true, tell).await, Ok("Working...\n"));
        let never = async |_| panic!("this work must stay silent");
        let slow = tokio::time::sleep(Duration::from_millis(2 * NOTICEABLE_WAIT as u64));
        with_progress(slow, false, never).await;
    }
}
