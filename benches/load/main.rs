//! The release server under load, over real SSH on loopback. Linux only.
//!
//!     cargo bench --bench load                    the usual parts
//!     cargo bench --bench load -- 1000 watchers   only these parts
//!     cargo test --bench load                     every part, at a tiny size
//!
//! Servers are held to one core and this client to another. `docs/performance.md` has the method,
//! and the parts that are not among the usual ones.

mod arrivals;
mod client;
mod crowd;
mod database;
mod driven_server;
mod floor;
mod large_site;
mod lived_in;
mod longest_game;
mod process;
mod scale;
mod scenarios;
mod screen;
mod servers;
mod sites;
mod slow_links;
mod waits;
mod web;
mod worst_cases;

use servers::Kind;

const USUAL_PARTS: [&str; 11] = [
    "100", "1000", "10000", "churn", "watchers", "races", "club", "reviews", "slow", "worst", "web",
];
/// These need PostgreSQL, NATS, strace or another build.
const OTHER_PARTS: [&str; 7] = [
    "waits", "arrivals", "large", "postgres", "sites", "syncs", "baseline",
];

fn runtime() -> tokio::runtime::Runtime {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .expect("a runtime")
}

fn main() {
    let mut parts: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .collect();
    rlimit::increase_nofile_limit(u64::MAX).expect("raising the limit on open files");
    let runtime = runtime();
    if let [role, port] = &parts[..]
        && let Some(kind) = [Kind::Floor, Kind::AnimatedFloor]
            .into_iter()
            .find(|kind| kind.name() == role)
    {
        return floor::run(kind, port.parse().expect("a port"));
    }
    if let [role, plan] = &parts[..]
        && role == "driven"
    {
        let serving = driven_server::serve(serde_json::from_str(plan).expect("a plan"));
        return tokio::task::LocalSet::new().block_on(&runtime, serving);
    }
    if parts.is_empty() {
        parts.extend(USUAL_PARTS.map(String::from));
        if scale::is_trial() {
            parts.extend(OTHER_PARTS.map(String::from));
        }
    }
    process::use_client_core();
    runtime.block_on(async {
        for part in parts {
            match part.as_str() {
                "waits" => waits::measure().await,
                "club" => scenarios::club().await,
                "churn" => scenarios::churn().await,
                "watchers" => scenarios::watchers().await,
                "races" => scenarios::races().await,
                "reviews" => scenarios::reviews().await,
                "slow" => slow_links::compare().await,
                "worst" => worst_cases::compare().await,
                "web" => web::compare().await,
                "baseline" => scenarios::baseline().await,
                "syncs" => scenarios::syncs().await,
                "arrivals" => arrivals::measure().await,
                "large" => large_site::measure().await,
                "postgres" => sites::over_ssh().await,
                "sites" => sites::driven().await,
                count => match count.parse() {
                    Ok(count) => scenarios::players(count).await,
                    Err(_) => panic!("{count} is not one of {USUAL_PARTS:?} or {OTHER_PARTS:?}"),
                },
            }
        }
    });
}
