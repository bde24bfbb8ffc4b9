//! What Linux knows about a process and its children.

use std::fs;
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::Duration;

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// The server's core and the client's. They are the same only if there is just one.
static CORES: LazyLock<(usize, usize)> = LazyLock::new(|| {
    let allowed = sched_getaffinity(None).expect("this thread's cores");
    let mut cores = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core));
    let first = cores.next().expect("a core");
    (first, cores.next_back().unwrap_or(first))
});

fn use_cores(cores: &[usize]) {
    let mut set = CpuSet::new();
    for &core in cores {
        set.set(core);
    }
    sched_setaffinity(None, &set).expect("choosing a core");
}

pub fn use_client_core() {
    use_cores(&[CORES.1]);
}

/// Lets every other thread on this core go first.
pub fn lower_thread_priority() {
    // A trial may share its cores with a build, which would leave such a thread no time at all.
    if crate::scale::is_trial() {
        return;
    }
    let thread = rustix::thread::gettid();
    rustix::process::setpriority_process(Some(thread), 19).expect("lowering a priority");
}

/// Starts a server on its core. With `CORES=2` it also gets the client's, and so runs on several threads.
pub fn spawn_on_server_core(command: &mut Command) -> Child {
    let has_both = std::env::var("CORES").is_ok_and(|cores| cores == "2");
    use_cores(&[CORES.0, if has_both { CORES.1 } else { CORES.0 }]);
    let child = command.spawn().expect("starting a server");
    use_client_core();
    child
}

fn of_each_thread(pid: u32, file: &str) -> Vec<String> {
    let threads = fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten();
    threads
        .filter_map(|thread| fs::read_to_string(thread.path().join(file)).ok())
        .collect()
}

fn family(pid: u32) -> Vec<u32> {
    let children = of_each_thread(pid, "children").join(" ");
    let descendants = children
        .split_whitespace()
        .flat_map(str::parse)
        .flat_map(family);
    descendants.chain([pid]).collect()
}

/// Time on a core, in the kernel and out of it, of one process's threads.
pub fn own_cpu(pid: u32) -> Duration {
    let nanos = |stat: &String| stat.split(' ').next()?.parse::<u64>().ok();
    Duration::from_nanos(
        of_each_thread(pid, "schedstat")
            .iter()
            .filter_map(nanos)
            .sum(),
    )
}

pub fn cpu(pid: u32) -> Duration {
    family(pid).into_iter().map(own_cpu).sum()
}

/// Of the children that it has waited for, to within 10 ms.
pub fn ended_children_cpu(pid: u32) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    let after_name = stat.rsplit(") ").next().unwrap_or_default();
    let ticks = after_name.split(' ').skip(13).take(2);
    Duration::from_millis(10 * ticks.flat_map(str::parse::<u64>).sum::<u64>())
}

/// Proportional set size, in KiB.
pub fn memory(pid: u32) -> f64 {
    let pss = |pid| {
        let rollup = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
        rollup.lines().find_map(|line| {
            line.strip_prefix("Pss:")?
                .trim()
                .strip_suffix(" kB")?
                .parse::<f64>()
                .ok()
        })
    };
    family(pid).into_iter().filter_map(pss).sum()
}
