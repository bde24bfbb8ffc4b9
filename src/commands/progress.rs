//! Telling a person that a command is still at work.

use std::time::Duration;

/// What a person is told when an answer has taken [`PATIENCE`].
pub(crate) const WORKING: &str = "Working...\n";
const PATIENCE: Duration = Duration::from_millis(40);

/// Runs `work`, and beside it `tell` if that takes long.
pub(crate) async fn with_progress<T>(
    work: impl Future<Output = T>,
    tell: Option<impl Future>,
) -> T {
    let telling = async {
        if let Some(tell) = tell {
            tokio::time::sleep(PATIENCE).await;
            tell.await;
        }
        std::future::pending().await
    };
    tokio::select! {
        biased;
        done = work => done,
        never = telling => never,
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;

    use super::*;

    #[tokio::test]
    async fn only_slow_work_is_told_of() {
        let (tell, told) = oneshot::channel();
        assert_eq!(
            with_progress(told, Some(async { tell.send(7) })).await,
            Ok(7)
        );
        let never = Some(async { panic!("quick work needs no word") });
        assert_eq!(with_progress(async { 8 }, never).await, 8);
    }
}
