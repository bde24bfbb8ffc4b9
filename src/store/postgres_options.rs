//! Turns a URL into sqlx's options for connecting.

use std::env;

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use super::Result;
use crate::config::PostgresUrl;

pub(super) fn from_url(text: &str) -> Result<PgConnectOptions> {
    let url = PostgresUrl::parse(text)?;
    let mut options = PgConnectOptions::from_url(&url.reveal())?;
    // With a root certificate, libpq's `require` checks the server's certificate. sqlx's does not.
    let has_root = url.has_root_certificate() || env::var_os("PGSSLROOTCERT").is_some();
    if has_root && matches!(options.get_ssl_mode(), PgSslMode::Require) {
        options = options.ssl_mode(PgSslMode::VerifyCa);
    }
    Ok(options
        .application_name("ssh2048")
        .disable_statement_logging())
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
