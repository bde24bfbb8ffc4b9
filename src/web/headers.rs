//! What a request's headers say about its visitor, and the headers that every answer has.

use std::net::{IpAddr, SocketAddr};

use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};

use crate::text::Language;

pub(super) const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");
/// This many entries of `Accept-Language` are read. Browsers send a handful.
const MAX_LANGUAGES_READ: usize = 16;

/// This policy lets nothing inline run or apply, and nothing come from another host.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

pub(super) fn add_security_headers(headers: &mut HeaderMap) {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
}

/// Returns the visitor's address. Each proxy appends the address that it heard from to
/// `X-Forwarded-For`, so an entry is believed only if the peer and all the entries after it are
/// proxies.
pub(super) fn visitor_address(
    headers: &HeaderMap,
    peer: IpAddr,
    is_proxy: impl Fn(IpAddr) -> bool,
) -> IpAddr {
    let lines = headers.get_all(FORWARDED_FOR).iter().rev();
    let mut last_first = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
    let mut address = peer;
    while is_proxy(address)
        && let Some(earlier) = last_first.next().and_then(parse_address)
    {
        address = earlier;
    }
    address
}

/// Parses an entry of `X-Forwarded-For`, to which some proxies add the port.
fn parse_address(entry: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(entry).ok()?.trim();
    let with_port = || text.parse().ok().map(|address: SocketAddr| address.ip());
    let address = text.parse().ok().or_else(with_port)?;
    Some(address.to_canonical())
}

/// Returns the most wanted language that the game speaks. See RFC 9110, section 12.5.4.
pub(super) fn accepted_language(headers: &HeaderMap) -> Option<Language> {
    let list = headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?;
    let mut best = (None, 0.0);
    for entry in list.split(',').take(MAX_LANGUAGES_READ) {
        let (tag, weight) = entry.split_once(';').unwrap_or((entry, "q=1"));
        let weight = weight
            .split_once('=')
            .map_or("", |(_, number)| number.trim());
        let weight: f32 = weight.parse().unwrap_or(0.0);
        if weight > best.1
            && let Ok(language) = tag.parse()
        {
            best = (Some(language), weight);
        }
    }
    best.0
}

/// Returns the host that the browser asked for, without its port.
pub(super) fn host(headers: &HeaderMap) -> Option<String> {
    let authority = Authority::try_from(headers.get(header::HOST)?.as_bytes()).ok()?;
    Some(authority.host().to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(name: HeaderName, lines: &[&str]) -> HeaderMap {
        let entry = |line: &&str| (name.clone(), line.parse().unwrap());
        lines.iter().map(entry).collect()
    }

    #[test]
    fn only_proxies_can_name_the_visitor() {
        let is_proxy = |address: IpAddr| address.to_string().starts_with("10.");
        for (peer, lines, expected) in [
            ("192.0.2.1", &["192.0.2.9"][..], "192.0.2.1"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("10.0.0.1", &["192.0.2.8, 192.0.2.9"], "192.0.2.9"),
            (
                "10.0.0.1",
                &["192.0.2.8", "192.0.2.9,10.0.0.2"],
                "192.0.2.9",
            ),
            ("10.0.0.1", &["10.0.0.7, [2001:db8::1]:443"], "2001:db8::1"),
            ("10.0.0.1", &["made up, ::ffff:192.0.2.9"], "192.0.2.9"),
            ("10.0.0.1", &["192.0.2.8, unknown"], "10.0.0.1"),
        ] {
            let headers = headers(FORWARDED_FOR, lines);
            let visitor = visitor_address(&headers, peer.parse().unwrap(), is_proxy);
            assert_eq!(visitor.to_string(), expected, "{lines:?}");
        }
    }

    #[test]
    fn the_language_is_the_most_wanted_of_those_spoken() {
        for (list, expected) in [
            ("zh-TW,zh;q=0.9,en;q=0.8", "zh-Hant"),
            ("fr, en;q=0.2, zh-cn ; Q=0.7", "zh-Hans"),
            ("en-GB,zh", "en"),
            ("zh;q=0, fr, *;q=0.5, en;q=NaN", "none"),
        ] {
            let language = accepted_language(&headers(header::ACCEPT_LANGUAGE, &[list]));
            let tag = language.map_or("none".to_owned(), |language| language.to_string());
            assert_eq!(tag, expected, "{list}");
        }
    }
}
