//! Reads a PostgreSQL URL as libpq would, and refuses what sqlx would silently read otherwise.
//!
//! sqlx skips a parameter that it does not know, and logs it with its value.

use std::fmt;
use std::fs::File;

use url::Url;

use super::setting::closest;

/// The parameters that sqlx acts on.
const HONOURED: [&str; 18] = [
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "options",
    "application_name",
    "sslmode",
    "ssl-mode",
    "sslrootcert",
    "ssl-root-cert",
    "ssl-ca",
    "sslcert",
    "ssl-cert",
    "sslkey",
    "ssl-key",
    "statement-cache-capacity",
];
/// These parameters tune a connection, and decide neither where it goes nor how safe it is.
const HARMLESS: [&str; 11] = [
    "connect_timeout",
    "keepalives",
    "keepalives_idle",
    "keepalives_interval",
    "keepalives_count",
    "tcp_user_timeout",
    "client_encoding",
    "fallback_application_name",
    "load_balance_hosts",
    "sslcompression",
    "sslsni",
];
/// These parameters are harmless only with a value that demands nothing.
const DEMANDS: [&str; 4] = [
    "target_session_attrs",
    "channel_binding",
    "gssencmode",
    "sslcertmode",
];
const NO_DEMAND: [&str; 4] = ["any", "disable", "allow", "prefer"];
/// Errors quote the values of these parameters. A value with an `=` has run into the next, which
/// may be a secret.
const QUOTED: [&str; 8] = [
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "sslmode",
    "ssl-mode",
    "statement-cache-capacity",
];
const ROOT_CERTIFICATE: [&str; 3] = ["sslrootcert", "ssl-root-cert", "ssl-ca"];
const CLIENT_CERTIFICATE: [&str; 4] = ["sslcert", "ssl-cert", "sslkey", "ssl-key"];
const SSL_MODES: [&str; 6] = [
    "disable",
    "allow",
    "prefer",
    "require",
    "verify-ca",
    "verify-full",
];
/// The parameters by which other drivers, and old versions of libpq, turn TLS on.
const OTHER_TLS_SWITCHES: [&str; 4] = ["ssl", "tls", "usessl", "requiressl"];
/// The rest of libpq's parameters, which are refused.
const UNSUPPORTED: [&str; 11] = [
    "sslpassword",
    "passfile",
    "service",
    "require_auth",
    "requirepeer",
    "requiressl",
    "sslcrl",
    "sslcrldir",
    "sslnegotiation",
    "ssl_min_protocol_version",
    "ssl_max_protocol_version",
];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum UrlError {
    #[error(
        "it is not a URL like postgres://user:password@host:5432/name. In a password, \
         percent-encode @ as %40, / as %2F, ? as %3F, # as %23, & as %26 and % as %25"
    )]
    Malformed,
    #[error("it names several hosts, which is not supported; name one, or a proxy for them")]
    SeveralHosts,
    #[error("the parameter {0:?} is not supported; remove it, if you can do without it")]
    Unsupported(String),
    #[error("the parameter {0:?} is not supported; did you mean {1:?}?")]
    Mistyped(String, &'static str),
    #[error("the parameter {0:?} is not supported; for TLS, write sslmode=verify-full")]
    OtherTlsSwitch(String),
    #[error("sslmode {0:?} is unknown; use one of {modes}", modes = SSL_MODES.join(", "))]
    UnknownSslMode(String),
    #[error(
        "sslmode=verify-ca, and require with a root certificate, would accept a publicly issued \
         certificate for any name; write sslmode=verify-full, with the root in sslrootcert. If the \
         certificate's name does not resolve, make it the URL's host, and add hostaddr=ADDRESS"
    )]
    NameNotChecked,
    #[error(
        "sslrootcert=system finds no certificates on this system; install ca-certificates, or \
         name a file in sslrootcert"
    )]
    NoSystemRoots,
    #[error("the file that {0} names cannot be read: {1}; correct its path, or its owner")]
    UnreadableFile(&'static str, String),
}

impl UrlError {
    fn for_parameter(name: String) -> UrlError {
        if OTHER_TLS_SWITCHES.contains(&&*name.to_lowercase()) {
            return UrlError::OtherTlsSwitch(name);
        }
        match closest(HONOURED, &name.to_lowercase()) {
            Some(meant) if !is_parameter(&name) => UrlError::Mistyped(name, meant),
            _ => UrlError::Unsupported(name),
        }
    }
}

pub(super) fn is_parameter(name: &str) -> bool {
    [&HONOURED[..], &HARMLESS, &DEMANDS, &UNSUPPORTED]
        .iter()
        .any(|names| names.contains(&name))
}

/// A checked PostgreSQL URL. `Display` shows where it leads, and no secret.
pub(crate) struct PostgresUrl {
    /// The URL without its parameters.
    base: Url,
    honoured: Vec<(String, String)>,
    ignored: Vec<String>,
    has_bare_at_sign: bool,
    trusts_system_roots: bool,
}

impl PostgresUrl {
    pub fn parse(text: &str) -> Result<PostgresUrl, UrlError> {
        let authority = text.split(['/', '?']).nth(2).unwrap_or_default();
        let hosts = authority.rsplit('@').next().unwrap_or_default();
        // A `/`, `?` or `#` in a password ends the authority early, and leaves its `@` behind.
        let has_later_at_sign = text.matches('@').count() > authority.matches('@').count();
        if hosts.contains(',') && !has_later_at_sign {
            return Err(UrlError::SeveralHosts);
        }
        let full = Url::parse(text).map_err(|_| UrlError::Malformed)?;
        let is_cut_short = full.path().contains('@') && authority.contains(':');
        let has_stray_parameter = hosts.contains('=') || full.path().contains('=');
        if is_cut_short || has_stray_parameter || full.fragment().is_some() {
            return Err(UrlError::Malformed);
        }
        let mut url = PostgresUrl {
            base: full.clone(),
            honoured: Vec::new(),
            ignored: Vec::new(),
            has_bare_at_sign: authority.matches('@').count() > 1,
            trusts_system_roots: false,
        };
        url.base.set_query(None);
        for (name, value) in full.query_pairs() {
            let may_be_secret = has_later_at_sign || url.parameter("password").is_some();
            if may_be_secret && !is_parameter(&name) {
                return Err(UrlError::Malformed);
            }
            url.add_parameter(name.into(), value.into())?;
        }
        Ok(url)
    }

    fn add_parameter(&mut self, name: String, value: String) -> Result<(), UrlError> {
        let demands_nothing = DEMANDS.contains(&&*name) && NO_DEMAND.contains(&&*value);
        let is_ssl_mode = name == "sslmode" || name == "ssl-mode";
        if QUOTED.contains(&&*name) && value.contains('=') {
            return Err(UrlError::Malformed);
        } else if is_ssl_mode && !SSL_MODES.contains(&&*value.to_lowercase()) {
            return Err(UrlError::UnknownSslMode(value));
        } else if name == "host" && value.contains(',') {
            return Err(UrlError::SeveralHosts);
        } else if name == "sslrootcert" && value == "system" {
            self.trusts_system_roots = true;
        } else if HONOURED.contains(&&*name) || name.starts_with("options[") {
            self.honoured.push((name, value));
        } else if HARMLESS.contains(&&*name) || demands_nothing {
            self.ignored.push(name);
        } else {
            return Err(UrlError::for_parameter(name));
        }
        Ok(())
    }

    /// Returns a parameter's value. If it is given twice, the last counts.
    fn parameter(&self, name: &str) -> Option<&str> {
        let (_, value) = self.honoured.iter().rfind(|(other, _)| other == name)?;
        Some(value)
    }

    pub fn has_root_certificate(&self) -> bool {
        let mut spellings = ROOT_CERTIFICATE.into_iter();
        spellings.any(|name| self.parameter(name).is_some())
    }

    /// Whether the URL has `sslrootcert=system`, which names no file.
    pub fn trusts_system_roots(&self) -> bool {
        self.trusts_system_roots
    }

    /// Checks that the certificate files can be read, since sqlx would report that as a failed
    /// connection, with no name.
    pub fn check_certificate_files(&self) -> Result<(), UrlError> {
        for name in ROOT_CERTIFICATE.into_iter().chain(CLIENT_CERTIFICATE) {
            let is_path = |value: &&str| !value.trim_start().starts_with("-----BEGIN");
            if let Some(path) = self.parameter(name).filter(is_path) {
                File::open(path)
                    .map_err(|error| UrlError::UnreadableFile(name, error.to_string()))?;
            }
        }
        Ok(())
    }

    /// Lists the parameters that have no effect here.
    pub fn ignored(&self) -> &[String] {
        &self.ignored
    }

    /// Whether the login holds an `@`. That works here, but libpq would dial another host.
    pub fn has_bare_at_sign(&self) -> bool {
        self.has_bare_at_sign
    }

    /// Returns the URL with its password, and only the parameters that sqlx knows.
    pub fn reveal(&self) -> Url {
        let mut url = self.base.clone();
        url.query_pairs_mut().extend_pairs(&self.honoured);
        url
    }
}

impl fmt::Display for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let host = self.parameter("hostaddr").or(self.parameter("host"));
        let host = host.or(self.base.host_str()).unwrap_or_default();
        write!(f, "postgres://{host}")?;
        let port = self.parameter("port").map(str::to_owned);
        if let Some(port) = port.or(self.base.port().map(|port| port.to_string())) {
            write!(f, ":{port}")?;
        }
        match self.parameter("dbname") {
            Some(name) => write!(f, "/{name}"),
            None => f.write_str(self.base.path()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, UrlError> {
        PostgresUrl::parse(&format!("postgres://{text}")).map(|url| url.to_string())
    }

    #[test]
    fn what_is_shown_is_what_is_dialled_and_has_no_secret() {
        for (text, shown) in [
            ("me:se@cret@db:5432/game?password=x", "db:5432/game"),
            ("me:s%2Fcret@db/game?connect_timeout=5", "db/game"),
            ("db/game?user=me@corp&password=a@b", "db/game"),
            ("db/game?host=other&port=6&dbname=x", "other:6/x"),
            ("db/game?target_session_attrs=any", "db/game"),
        ] {
            assert_eq!(read(text), Ok(format!("postgres://{shown}")));
        }
    }

    #[test]
    fn a_password_that_needs_encoding_is_refused_and_not_quoted() {
        for password in ["a/b", "12/b", "a@b/c", "12?b", "12?a=b", "12#b", "a,b/c"] {
            let error = read(&format!("me:{password}@db/game"));
            assert_eq!(error, Err(UrlError::Malformed), "{password}");
        }
        for text in [
            "db/game?password=a&b",
            "db/game password=a",
            "db?password=a#b",
            "db;user=u;password=a",
            "db?dbname=game password=a",
            "db?sslmode=require;password=a",
            "db?user=u?password=a",
        ] {
            assert_eq!(read(text), Err(UrlError::Malformed), "{text}");
        }
    }

    #[test]
    fn a_parameter_that_would_be_skipped_is_refused_by_name() {
        for (name, value) in [
            ("target_session_attrs", "read-write"),
            ("channel_binding", "require"),
            ("sslpassword", "s3cret"),
        ] {
            let error = read(&format!("db/game?{name}={value}"));
            assert_eq!(error, Err(UrlError::Unsupported(name.into())));
        }
        assert_eq!(read("a:1,b:2/game"), Err(UrlError::SeveralHosts));
    }
}
