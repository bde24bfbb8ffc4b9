//! The address at which browsers reach the web site.

use std::fmt;

use serde::Deserialize;
use url::Url;

const FORM: &str = "expected an address like \"https://play.example.org\"";

/// A scheme, a host and an optional port, as in `https://play.example.org`. The scheme defaults
/// to `https`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct WebAddress {
    origin: String,
    host: String,
}

impl WebAddress {
    pub(crate) fn host(&self) -> &str {
        &self.host
    }
}

impl TryFrom<String> for WebAddress {
    type Error = &'static str;

    fn try_from(text: String) -> Result<WebAddress, &'static str> {
        let text = text.trim();
        let url = if text.contains("://") {
            Url::parse(text)
        } else {
            Url::parse(&format!("https://{text}"))
        };
        let url = url.map_err(|_| FORM)?;
        let host = url.host_str().ok_or(FORM)?;
        let is_web = matches!(url.scheme(), "http" | "https");
        if !is_web || !url.username().is_empty() || host.contains(['$', '{', '"', '\'', ',']) {
            return Err(FORM);
        }
        if url.path() != "/" || url.query().is_some() || url.fragment().is_some() {
            return Err("the site needs a host of its own; leave out what follows the host");
        }
        Ok(WebAddress {
            origin: url.origin().ascii_serialization(),
            host: host.to_owned(),
        })
    }
}

/// With no slash at the end.
impl fmt::Display for WebAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.origin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, &'static str> {
        WebAddress::try_from(text.to_owned()).map(|address| address.to_string())
    }

    #[test]
    fn an_address_is_read_as_people_write_it() {
        for text in [
            "https://play.example.org",
            " HTTPS://Play.Example.org:443/ ",
            "play.example.org",
        ] {
            assert_eq!(read(text).unwrap(), "https://play.example.org");
        }
        assert_eq!(read("http://[::1]:8048").unwrap(), "http://[::1]:8048");
        for text in [
            "",
            "ssh://example.org",
            "https://a:b@example.org",
            "${HOST}",
        ] {
            assert_eq!(read(text), Err(FORM), "{text}");
        }
        assert!(read("example.org/2048").unwrap_err().contains("of its own"));
    }
}
