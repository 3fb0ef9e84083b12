//! Passes a request that the page has built on to the API, which the page cannot reach from its own origin.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use machvive_openapi::dashboard::{ForwardedAnswer, ForwardedRequest};
use percent_encoding::percent_decode_str;
use ureq::Agent;
use ureq::config::Config;
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Request, Uri};
use ureq::tls::TlsConfig;

pub const MAX_BODY_BYTES: u64 = 32 << 20;
const TIMEOUT: Duration = Duration::from_secs(60);
/// These would change where a request goes, or where it ends.
const FRAMING: [&str; 5] = ["host", "content-length", "transfer-encoding", "connection", "upgrade"];

pub struct Forwarder {
    config: Config,
    headers: HeaderMap,
    /// An agent for each request, by its id, since shutting its agent down is the way to end one.
    running: Mutex<HashMap<String, Agent>>,
}

/// An absolute HTTP URL, without a slash at its end.
pub fn base_url(text: &str) -> Result<String> {
    let uri: Option<Uri> = text.parse().ok();
    let is_absolute =
        uri.is_some_and(|uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.query().is_none());
    ensure!(is_absolute, "give an http or https URL, such as http://localhost:3000/api");
    Ok(text.trim_end_matches('/').to_owned())
}

impl Forwarder {
    /// `headers` are lines such as `Authorization: Bearer x`, which every request gets.
    pub fn new(headers: &[String]) -> Result<Self> {
        let header = |line: &String| {
            let (name, value) = line.split_once(':')?;
            Some((name.trim().parse::<HeaderName>().ok()?, value.trim().parse::<HeaderValue>().ok()?))
        };
        let headers = headers.iter().map(header).collect::<Option<_>>().context("--header takes \"Name: value\"")?;
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but it is far quicker to build than aws-lc"
        )]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(crypto);
        // A redirect or a proxy would take the request, and its credentials, somewhere else.
        let config = Agent::config_builder().max_redirects(0).proxy(None).http_status_as_error(false);
        let config = config.timeout_global(Some(TIMEOUT)).tls_config(tls.build()).build();
        Ok(Self { config, headers, running: Mutex::default() })
    }

    /// Sends a request whose URL is under one of `servers`.
    pub fn send(
        &self,
        servers: &[String],
        head: &ForwardedRequest,
        body: Vec<u8>,
    ) -> Result<(ForwardedAnswer, Vec<u8>)> {
        ensure!(!servers.is_empty(), "no base URL is set; start `machvive dev` with --base-url");
        let server = servers.iter().find(|server| is_under(server, &head.url));
        let address = head.url.split('?').next().unwrap_or_default();
        let server = server.with_context(|| format!("{address} is under no tool's server, so it was not sent"))?;
        let answer = self.exchange(&self.agent(&head.id), server, head, body);
        self.running().remove(&head.id);
        answer
    }

    /// Closes a request's connection. If this overtakes the request, that is never sent.
    pub fn cancel(&self, id: &str) {
        self.agent(id).shutdown();
    }

    fn agent(&self, id: &str) -> Agent {
        self.running().entry(id.to_owned()).or_insert_with(|| self.config.new_agent()).clone()
    }

    fn running(&self) -> MutexGuard<'_, HashMap<String, Agent>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn exchange(
        &self,
        agent: &Agent,
        server: &str,
        head: &ForwardedRequest,
        body: Vec<u8>,
    ) -> Result<(ForwardedAnswer, Vec<u8>)> {
        let mut request = Request::builder().method(head.method.as_str()).uri(&head.url);
        for (name, value) in head.headers.iter().filter(|(name, _)| !FRAMING.contains(&&*name.to_lowercase())) {
            request = request.header(name, value);
        }
        let mut request = request.body(body).context("the request is malformed")?;
        request.headers_mut().extend(self.headers.clone());

        let has_body = !request.body().is_empty() || ["POST", "PUT", "PATCH"].contains(&head.method.as_str());
        let response = match has_body {
            true => agent.run(agent.configure_request(request).allow_non_standard_methods(true).build()),
            false => agent.run(agent.configure_request(request.map(drop)).allow_non_standard_methods(true).build()),
        };
        let mut response = response.with_context(|| format!("cannot reach {server}"))?;
        // A browser reads each byte of a header as one character.
        let text = |value: &HeaderValue| value.as_bytes().iter().copied().map(char::from).collect();
        let headers = response.headers().iter().map(|(name, value)| (name.to_string(), text(value))).collect();
        let body =
            response.body_mut().with_config().limit(MAX_BODY_BYTES).read_to_vec().context("cannot read the answer")?;
        Ok((ForwardedAnswer { status: response.status().as_u16(), headers }, body))
    }
}

/// Whether `url` stays below `base`, however a server decodes it.
fn is_under(base: &str, url: &str) -> bool {
    let Some(rest) = url.strip_prefix(base).filter(|rest| rest.starts_with('/')) else { return false };
    let path = percent_decode_str(rest.split('?').next().unwrap_or_default()).decode_utf8_lossy();
    !path.split(['/', '\\']).any(|segment| segment.split(';').next() == Some(".."))
}

#[cfg(test)]
mod tests {
    use super::is_under;

    #[test]
    fn only_urls_below_the_base_pass() {
        for (rest, expected) in [
            ("/pets?next=../x", true),
            ("/a..b/", true),
            ("x/pets", false),
            ("@other.test/", false),
            ("/../admin", false),
            ("/%2e%2E/admin", false),
            ("/..%2Fadmin", false),
            ("/..;/admin", false),
        ] {
            assert_eq!(is_under("http://api.test/v1", &format!("http://api.test/v1{rest}")), expected, "{rest}");
        }
    }
}
