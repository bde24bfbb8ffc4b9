//! Reads `src/`, and checks the rules that `docs/architecture.md` states.

mod source;

use std::collections::{BTreeMap, BTreeSet};

use source::{Module, ModulePath, Source};

/// Each top-level module, and the others that it may import.
const LAYERS: &[(&str, &[&str])] = &[
    ("game", &[]),
    ("model", &["game"]),
    ("coach", &["game", "model"]),
    ("text", &["game", "model"]),
    ("term", &["game", "model"]),
    ("config", &["model", "text"]),
    ("clock", &["model"]),
    ("listener", &[]),
    (
        "live",
        &[
            "game",
            "model",
            "text",
            "config",
            "cluster::event",
            "cluster::message",
        ],
    ),
    ("store", &["game", "model", "config"]),
    ("cluster", &["game", "model", "config", "store"]),
    (
        "service",
        &[
            "game", "model", "coach", "text", "config", "clock", "live", "store", "cluster",
        ],
    ),
    (
        "client",
        &["model", "text", "config", "clock", "live::waker"],
    ),
    (
        "tui",
        &["game", "model", "text", "term", "service", "client"],
    ),
    (
        "commands",
        &[
            "game",
            "model",
            "text",
            "config::values",
            "service",
            "client",
            "tui::route",
        ],
    ),
    (
        "plain",
        &["game", "model", "text", "term", "service", "client"],
    ),
    (
        "session",
        &[
            "game", "model", "text", "clock", "term", "service", "client", "tui", "plain",
            "commands",
        ],
    ),
    (
        "ssh",
        &["model", "term", "listener", "service", "client", "session"],
    ),
    (
        "web",
        &[
            "game", "model", "text", "config", "listener", "service", "commands",
        ],
    ),
    (
        "host",
        &["model", "config", "service", "client", "commands"],
    ),
    ("error", &["config", "store", "ssh"]),
    (
        "maintenance",
        &["model", "config", "store", "service", "error"],
    ),
    ("monitor", &["listener", "service"]),
    (
        "server",
        &[
            "game",
            "model",
            "text",
            "config",
            "clock",
            "listener",
            "store",
            "service",
            "ssh",
            "web",
            "host",
            "error",
            "maintenance",
            "monitor",
        ],
    ),
    (
        "check",
        &[
            "config", "listener", "store", "cluster", "ssh", "error", "server",
        ],
    ),
    (
        "init",
        &[
            "model",
            "config",
            "store",
            "ssh",
            "error",
            "maintenance",
            "server",
        ],
    ),
    (
        "driver",
        &["game", "model", "config", "clock", "store", "service"],
    ),
    ("cli", &[]),
];

/// The modules that do no I/O, never wait, and are handed the time and anything random.
const WITHOUT_IO: [&str; 6] = ["game", "model", "coach", "text", "term", "live"];
const IO_NAMES: [&str; 6] = ["Instant", "SystemTime", "fs", "io", "env", "rand"];

/// Libraries, and the only modules that may use each.
const LIBRARIES: &[(&str, &[&str])] = &[
    ("russh", &["ssh"]),
    ("sqlx", &["store"]),
    ("axum", &["web", "monitor"]),
    ("async_nats", &["cluster::bus"]),
    (
        "ratatui",
        &["term", "tui", "session::display", "client::inbox"],
    ),
];

/// Queries that miss a player's unsaved games, and the modules that may make each.
const STALE_READS: &[(&str, &[&str])] = &[
    ("games_of", &["service::play::latest"]),
    ("unended_games_of", &["service::play::latest"]),
    ("fastest_of", &["service::play::latest"]),
    ("play_after", &["service::play::latest"]),
    ("solo_games_of", &["service::rankings::places"]),
];

fn assert_none(problems: Vec<String>) {
    assert!(problems.is_empty(), "\n{}\n", problems.join("\n"));
}

fn against_the_layers(source: &Source) -> Vec<String> {
    let mut problems = Vec::new();
    for module in source.modules() {
        let Some(layer) = module.path.top() else {
            continue;
        };
        let Some((_, allowed)) = LAYERS.iter().find(|(name, _)| *name == layer) else {
            problems.push(format!("{layer} is not in LAYERS"));
            continue;
        };
        for import in source.layers_imported_by(module) {
            if !import.is_within(layer) && !allowed.iter().any(|allowed| import.is_within(allowed))
            {
                problems.push(format!("{} may not import {import}", module.path));
            }
        }
    }
    problems
}

/// A module may use the types of its ancestors. Every other import must point one way.
fn circles(source: &Source) -> Vec<String> {
    let imports = |module: &Module| {
        let mut imports = source.imports_of(module);
        imports.retain(|import| !module.path.is_inside(import));
        (module.path.clone(), imports)
    };
    let graph: BTreeMap<ModulePath, BTreeSet<ModulePath>> = source.modules().map(imports).collect();
    let leads_to = |from: &ModulePath, to: &ModulePath| {
        let mut seen = BTreeSet::from([from]);
        let mut unvisited = vec![from];
        while let Some(module) = unvisited.pop() {
            unvisited.extend(graph[module].iter().filter(|import| seen.insert(import)));
        }
        seen.contains(to)
    };
    let mut problems = Vec::new();
    for (module, imports) in &graph {
        for import in imports.iter().filter(|import| leads_to(import, module)) {
            problems.push(format!("{module} imports {import}, which leads back to it"));
        }
    }
    problems
}

#[test]
fn imports_follow_the_layers() {
    assert_none(against_the_layers(&Source::read()));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_none(circles(&Source::read()));
}

#[test]
fn only_the_router_imports_screens() {
    let source = Source::read();
    let mut problems = Vec::new();
    for module in source
        .modules()
        .filter(|module| !module.path.is_within("tui::router"))
    {
        let is_screen = |path: &&ModulePath| {
            path.is_within("tui::screens") && !path.is_within("tui::screens::prelude")
        };
        for screen in source.imports_of(module).iter().filter(is_screen) {
            // The parts of one screen may import each other.
            if !screen.is_related_to(&module.path.up_to(3)) {
                problems.push(format!(
                    "{} imports {screen}; name it by its Route",
                    module.path
                ));
            }
        }
    }
    assert_none(problems);
}

#[test]
fn libraries_stay_in_their_modules() {
    let mut problems = Vec::new();
    for module in Source::read().modules() {
        for (library, users) in LIBRARIES {
            if module.uses_library(library) && !users.iter().any(|user| module.path.is_within(user))
            {
                problems.push(format!("{} may not use {library}", module.path));
            }
        }
    }
    assert_none(problems);
}

#[test]
fn the_lowest_layers_do_no_io() {
    let mut problems = Vec::new();
    for module in Source::read().modules() {
        if !WITHOUT_IO.iter().any(|layer| module.path.is_within(layer)) {
            continue;
        }
        if module.awaits {
            problems.push(format!("{} may not await", module.path));
        }
        for name in IO_NAMES.iter().filter(|name| module.mentions(name)) {
            problems.push(format!("{} may not use {name}", module.path));
        }
    }
    assert_none(problems);
}

#[test]
fn a_players_games_are_read_only_together_with_those_in_memory() {
    let mut problems = Vec::new();
    for module in Source::read().modules() {
        for (query, users) in STALE_READS {
            let may_call = users
                .iter()
                .chain(&["store"])
                .any(|user| module.path.is_within(user));
            if module.methods_called.contains(*query) && !may_call {
                problems.push(format!(
                    "{} calls {query}; read through `Latest`",
                    module.path
                ));
            }
        }
    }
    assert_none(problems);
}

#[test]
fn the_checks_see_through_re_exports_and_inline_paths() {
    let source = Source::parse([
        (
            "game",
            "pub use self::board::Board; pub use self::mode::Mode;",
        ),
        ("game::board", "use super::Mode; pub struct Board;"),
        ("game::mode", "pub struct Mode(crate::game::Board);"),
        (
            "game::moves",
            "fn f() { info!(name = %crate::store::NAME) }",
        ),
        (
            "store",
            "#[cfg(test)] mod tests { use crate::game::moves; use crate::ssh; }",
        ),
        ("ssh", ""),
    ]);
    assert_eq!(
        against_the_layers(&source),
        ["game::moves may not import store"]
    );
    assert_eq!(
        circles(&source),
        [
            "game::board imports game::mode, which leads back to it",
            "game::mode imports game::board, which leads back to it"
        ]
    );
}
