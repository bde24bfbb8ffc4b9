//! Turns a URL into sqlx's options for connecting.

use std::env;
use std::path::Path;

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use super::Result;
use crate::config::PostgresUrl;

pub(super) fn from_url(text: &str) -> Result<PgConnectOptions> {
    let url = PostgresUrl::parse(text)?;
    let options = PgConnectOptions::from_url(&url.reveal())?;
    let ssl_mode = ssl_mode_of_libpq(&url, options.get_ssl_mode());
    if matches!(
        ssl_mode,
        PgSslMode::Require | PgSslMode::VerifyCa | PgSslMode::VerifyFull
    ) {
        url.check_certificate_files()?;
    }
    Ok(options
        .ssl_mode(ssl_mode)
        .application_name("ssh2048")
        // PgBouncer refuses this parameter, and nothing here reads a float.
        .extra_float_digits(None)
        .disable_statement_logging())
}

/// Given a root certificate, libpq checks the server's against it. sqlx goes by the mode alone.
fn ssl_mode_of_libpq(url: &PostgresUrl, asked: PgSslMode) -> PgSslMode {
    let has_root_in_environment =
        env::var_os("PGSSLROOTCERT").is_some_and(|path| Path::new(&path).exists());
    let has_root = url.has_root_certificate() || has_root_in_environment;
    match asked {
        _ if url.trusts_system_roots() => PgSslMode::VerifyFull,
        PgSslMode::Require if has_root => PgSslMode::VerifyCa,
        _ => asked,
    }
}

pub(super) fn log_warnings(text: &str) -> Result<()> {
    let url = PostgresUrl::parse(text)?;
    for parameter in url.ignored() {
        tracing::warn!(parameter, "this parameter of `database` has no effect");
    }
    if url.has_bare_at_sign() {
        tracing::warn!(
            "psql would misread the @ in the login of `database`; percent-encode it as %40"
        );
    }
    Ok(())
}
