//! Telling a person that a command is still at work.

use std::time::Duration;

use crate::model::time::NOTICEABLE_WAIT;

/// Runs `work`. If it is one that may take long, and does, `tell` is given a line that says so.
pub(crate) async fn with_progress<T, F: Future>(
    work: impl Future<Output = T>,
    may_take_long: bool,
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
        never = telling, if may_take_long => never,
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;

    use super::*;

    #[tokio::test]
    async fn only_slow_work_is_told_of() {
        let (sender, told) = oneshot::channel();
        let tell = async |text| sender.send(text);
        assert_eq!(with_progress(told, true, tell).await, Ok("Working...\n"));
        let never = async |_| panic!("quick work needs no word");
        assert_eq!(with_progress(async { 8 }, true, never).await, 8);
    }
}
