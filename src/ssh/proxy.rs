//! The PROXY protocol, by which a balancer passes on the client's address.

use std::io;
use std::net::SocketAddr;

use ppp::{v1, v2};
use tokio::io::{AsyncRead, AsyncReadExt};

/// The length of the shortest header, which is version 1's `PROXY UNKNOWN\r\n`.
const SHORTEST: usize = 15;
const V1_LONGEST: usize = 107;
const V2_FIXED: usize = 16;
const V2_LONGEST: usize = 4096;

/// Reads a header and not a byte more. Returns `None` if it names no client, as in a health check.
pub(super) async fn read_source(
    stream: &mut (impl AsyncRead + Unpin),
) -> io::Result<Option<SocketAddr>> {
    let invalid = || io::Error::new(io::ErrorKind::InvalidData, "not a PROXY header");
    let mut header = vec![0; SHORTEST];
    stream.read_exact(&mut header).await?;
    if header.starts_with(v2::PROTOCOL_PREFIX) {
        header.push(stream.read_u8().await?);
        let length = V2_FIXED + usize::from(u16::from_be_bytes([header[14], header[15]]));
        if length > V2_LONGEST {
            return Err(invalid());
        }
        header.resize(length, 0);
        stream.read_exact(&mut header[V2_FIXED..]).await?;
        let header = v2::Header::try_from(&header[..]).map_err(|_| invalid())?;
        return Ok(match (header.command, header.addresses) {
            (v2::Command::Proxy, v2::Addresses::IPv4(addresses)) => {
                Some((addresses.source_address, addresses.source_port).into())
            }
            (v2::Command::Proxy, v2::Addresses::IPv6(addresses)) => {
                Some((addresses.source_address, addresses.source_port).into())
            }
            _ => None,
        });
    }
    while header.starts_with(b"PROXY ") && !header.ends_with(b"\r\n") && header.len() < V1_LONGEST {
        header.push(stream.read_u8().await?);
    }
    Ok(
        match v1::Header::try_from(&header[..])
            .map_err(|_| invalid())?
            .addresses
        {
            v1::Addresses::Tcp4(addresses) => {
                Some((addresses.source_address, addresses.source_port).into())
            }
            v1::Addresses::Tcp6(addresses) => {
                Some((addresses.source_address, addresses.source_port).into())
            }
            v1::Addresses::Unknown => None,
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn both_versions_give_the_source_and_leave_the_rest() {
        let v2 = [
            v2::PROTOCOL_PREFIX,
            &[0x21, 0x11, 0, 12, 192, 0, 2, 7, 192, 0, 2, 1, 0, 9, 0, 22],
        ]
        .concat();
        for (header, source) in [
            (
                &b"PROXY TCP6 2001:db8::7 2001:db8::1 9 22\r\n"[..],
                Some("[2001:db8::7]:9"),
            ),
            (b"PROXY UNKNOWN\r\n", None),
            (&v2, Some("192.0.2.7:9")),
        ] {
            let bytes = [header, b"SSH-2.0"].concat();
            let mut stream = &bytes[..];
            assert_eq!(
                read_source(&mut stream).await.unwrap(),
                source.map(|source| source.parse().unwrap())
            );
            assert_eq!(stream, b"SSH-2.0");
        }
    }

    #[tokio::test]
    async fn anything_else_is_refused() {
        for bytes in [
            "SSH-2.0-OpenSSH_9.2\r\n".to_owned(),
            format!("PROXY {}", "x".repeat(200)),
        ] {
            assert_eq!(
                read_source(&mut bytes.as_bytes()).await.unwrap_err().kind(),
                io::ErrorKind::InvalidData
            );
        }
    }
}
