//! Measures how busy the runtime's threads are, for the load shedder.

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::{Handle, RuntimeMetrics};
use tokio::time::{Instant, sleep};

use crate::service::Services;

const PERIOD: Duration = Duration::from_millis(100);

pub(super) async fn run(services: Arc<Services>) {
    let runtime = Handle::current().metrics();
    let mut load = 0.0;
    loop {
        let started = Instant::now();
        let busy_before = busy_time(&runtime);
        sleep(PERIOD).await;
        let available = started.elapsed() * runtime.num_workers() as u32;
        let share = (busy_time(&runtime) - busy_before).div_duration_f64(available);
        // A moving average, so that one busy moment sheds nothing for long.
        load = (load + 2.0 * share.min(1.0)) / 3.0;
        services.load_shedder.set_load(load);
    }
}

fn busy_time(runtime: &RuntimeMetrics) -> Duration {
    (0..runtime.num_workers())
        .map(|worker| runtime.worker_total_busy_duration(worker))
        .sum()
}
