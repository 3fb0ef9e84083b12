//! The origins to which a tab is kept.

use std::net::Ipv4Addr;

use anyhow::{Result, ensure};

use super::navigation::with_scheme;

/// Loopback, and the origins that a person has named.
#[derive(Clone, Default)]
pub struct Origins(Vec<String>);

impl Origins {
    /// Allows the origin of an address.
    pub fn allow(&mut self, url: &str) {
        self.0.extend(origin_of(&with_scheme(url)));
    }

    pub fn allows(&self, url: &str) -> bool {
        origin_of(url).is_some_and(|origin| self.0.contains(&origin) || is_loopback(&origin))
    }

    pub fn check(&self, url: &str) -> Result<()> {
        ensure!(self.allows(url), "{}", refusal(url));
        Ok(())
    }
}

pub(super) fn refusal(url: &str) -> String {
    let what = origin_of(url).unwrap_or_else(|| url.to_owned());
    format!("{what} is not allowed: only loopback, the origin of --url and those of --allow-origin are opened")
}

/// The origin of an http or https address, as a browser writes it. `None` where a browser might read another host.
pub fn origin_of(url: &str) -> Option<String> {
    let (scheme, rest) = url.split_once("://")?;
    let scheme = scheme.to_ascii_lowercase();
    let usual_port = match scheme.as_str() {
        "http" => ":80",
        "https" => ":443",
        _ => return None,
    };
    let host = rest.split(['/', '?', '#']).next()?.to_ascii_lowercase();
    let is_plain = !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:[]".contains(c));
    is_plain.then(|| format!("{scheme}://{}", host.strip_suffix(usual_port).unwrap_or(&host)))
}

fn is_loopback(origin: &str) -> bool {
    let host = origin.split_once("://").map_or("", |(_, host)| host);
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    matches!(name, "localhost" | "[::1]")
        || name.ends_with(".localhost")
        || name.parse::<Ipv4Addr>().is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::Origins;

    #[test]
    fn only_loopback_and_named_origins_are_allowed() {
        let mut origins = Origins::default();
        origins.allow("https://Shop.example:443/cart");
        for url in ["http://localhost:5173/a", "http://127.0.0.1", "http://[::1]:80/", "https://shop.example/?a=b"] {
            assert!(origins.allows(url), "{url}");
        }
        for url in [
            "http://shop.example/",
            "https://shop.example:8443/",
            "https://shop.example.other.example/",
            "http://localhost.other.example/",
            "http://localhost:80@other.example/",
            r"http://other.example\.localhost/",
            "file:///notes.txt",
            "chrome://version",
        ] {
            assert!(!origins.allows(url), "{url}");
        }
    }
}
