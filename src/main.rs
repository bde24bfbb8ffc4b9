//! The `ssh2048` binary.

mod cli;

use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    cli::run().unwrap_or_else(|error| {
        let _ = writeln!(std::io::stderr(), "ssh2048: {error:#}");
        ExitCode::FAILURE
    })
}
