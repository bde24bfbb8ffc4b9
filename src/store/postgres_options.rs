//! Turns a URL into sqlx's options for connecting.

use std::env;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::RootCertStore;
use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use super::Result;
use crate::config::{PostgresUrl, UrlError};

/// Where libpq looks for a root certificate if none is named.
const DEFAULT_ROOT: &str = ".postgresql/root.crt";

pub(super) fn from_url(text: &str) -> Result<PgConnectOptions> {
    let url = PostgresUrl::parse(text)?;
    let options = PgConnectOptions::from_url(&url.reveal())?;
    let needs_tls = matches!(
        options.get_ssl_mode(),
        PgSslMode::Require | PgSslMode::VerifyCa | PgSslMode::VerifyFull
    );
    if needs_tls || url.trusts_system_roots() {
        url.check_certificate_files()?;
    }
    Ok(with_trust(&url, options)?
        .application_name("ssh2048")
        // PgBouncer refuses this parameter, and nothing here reads a float.
        .extra_float_digits(None)
        .disable_statement_logging())
}

/// sqlx always trusts the public authorities too. So where libpq would check only who signed the
/// server's certificate, sqlx would accept any that anyone can buy, and such a URL is refused.
fn with_trust(url: &PostgresUrl, options: PgConnectOptions) -> Result<PgConnectOptions> {
    let variable = env::var_os("PGSSLROOTCERT").filter(|_| !url.has_root_certificate());
    let variable = variable.unwrap_or_default();
    if url.trusts_system_roots() || variable == "system" {
        let options = options.ssl_root_cert_from_pem(system_roots()?.into());
        return Ok(options.ssl_mode(PgSslMode::VerifyFull));
    }
    let has_root = url.has_root_certificate() || Path::new(&variable).exists();
    let has_root_at_home = env::home_dir().is_some_and(|it| it.join(DEFAULT_ROOT).exists());
    match options.get_ssl_mode() {
        PgSslMode::VerifyCa => Err(UrlError::NameNotChecked.into()),
        PgSslMode::Require if has_root || has_root_at_home => Err(UrlError::NameNotChecked.into()),
        // sqlx would read an empty variable as the name of a file.
        _ if !has_root && variable.is_empty() => Ok(options.ssl_root_cert_from_pem(Vec::new())),
        _ => Ok(options),
    }
}

/// The system's authorities, as PEM. sqlx fails on any that rustls cannot use, so those are left out.
fn system_roots() -> Result<String> {
    let mut roots = rustls_native_certs::load_native_certs().certs;
    roots.retain(|root| RootCertStore::empty().add(root.clone()).is_ok());
    if roots.is_empty() {
        return Err(UrlError::NoSystemRoots.into());
    }
    let as_pem = |root| {
        let text = BASE64_STANDARD.encode(root);
        format!("-----BEGIN CERTIFICATE-----\n{text}\n-----END CERTIFICATE-----\n")
    };
    Ok(roots.iter().map(as_pem).collect())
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
