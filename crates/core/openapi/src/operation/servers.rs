//! Where a document says that its API is.

use std::net::Ipv4Addr;

use serde_json::Value;

use super::Source;
use crate::Obstacle;
use crate::document::{items, members, text};

/// The URLs of a `servers` list, with each variable at its default.
pub(crate) fn listed(servers: &Value) -> Vec<String> {
    let url = |server: &Value| {
        let mut url = server["url"].as_str()?.trim().to_owned();
        for (name, variable) in members(&server["variables"]) {
            let default = [&variable["default"], &variable["enum"][0]].into_iter().find(|value| !value.is_null())?;
            url =
                url.replace(&format!("{{{name}}}"), &default.as_str().map_or_else(|| default.to_string(), Into::into));
        }
        let url = url.trim_end_matches('/');
        (!url.contains('{') && !url.ends_with(':')).then(|| rooted(url))
    };
    items(servers).iter().filter_map(url).collect()
}

/// The servers that an operation or its path has in place of the document's.
pub(super) fn own(source: &Source) -> Result<Vec<String>, Obstacle> {
    let mut lists = [&source.operation["servers"], &source.item["servers"]].into_iter();
    let Some(servers) = lists.find(|servers| !items(servers).is_empty()) else { return Ok(Vec::new()) };
    let unusable = || Obstacle(format!("its server {} has a variable without a default", servers[0]["url"]));
    Some(listed(servers)).filter(|urls| !urls.is_empty()).ok_or_else(unusable)
}

/// Gives `api.example.com` a scheme and `v1` a slash, since neither is meant to depend on the page's own path.
fn rooted(url: &str) -> String {
    let is_host =
        |host: &str| host.contains('.') && host.ends_with(char::is_alphabetic) || host.parse::<Ipv4Addr>().is_ok();
    match url.split('/').next().unwrap_or_default() {
        first if first.is_empty() || first.ends_with(':') => url.to_owned(),
        _ if local_path(url).is_some() => format!("http://{url}"),
        first if first.split(':').next().is_some_and(is_host) => format!("https://{url}"),
        _ => format!("/{}", url.trim_start_matches(['.', '/'])),
    }
}

/// The one URL of a Swagger 2 document.
pub(crate) fn of_swagger(root: &Value) -> String {
    let path = text(&root["basePath"]).unwrap_or_default().trim_matches('/');
    let schemes = items(&root["schemes"]);
    let is_plain = schemes.iter().any(|scheme| scheme == "http") && schemes.iter().all(|scheme| scheme != "https");
    let origin = text(&root["host"]).map(|host| match host.contains("://") {
        true => host.to_owned(),
        false => format!("{}://{host}", if is_plain { "http" } else { "https" }),
    });
    format!("{}/{path}", origin.unwrap_or_default().trim_end_matches('/')).trim_end_matches('/').to_owned()
}

/// The URL for generated code: the first that visitors can reach, else a path on the page's own origin.
pub(crate) fn for_visitors(urls: &[String]) -> Option<String> {
    let public = urls.iter().find(|url| local_path(url).is_none());
    public.cloned().or_else(|| urls.iter().find_map(|url| local_path(url)).map(str::to_owned))
}

/// The path of a URL that leads to the developer's own machine.
fn local_path(url: &str) -> Option<&str> {
    let rest = url.split_once("//").map_or(url, |(_, rest)| rest);
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let authority = authority.rsplit('@').next().unwrap_or_default().to_ascii_lowercase();
    let host = authority.split(':').next().unwrap_or_default();
    let is_local = ["localhost", "0.0.0.0", "host.docker.internal"].contains(&host)
        || host.ends_with(".localhost")
        || host.starts_with("127.")
        || authority.starts_with("[::1]")
        || authority.starts_with("[::]");
    is_local.then_some(path)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn generated_code_gets_a_url_that_visitors_can_reach() {
        let cases: [(&[&str], &str); 10] = [
            (&["https://api.example.com/v1/"], "https://api.example.com/v1"),
            (&["http://localhost:3000", "https://api.example.com"], "https://api.example.com"),
            (&["http://127.0.0.1:{port}/api"], "/api"),
            (&["http://[::1]:8080"], ""),
            (&["localhost:3000/api"], "/api"),
            (&["api.example.com/v1"], "https://api.example.com/v1"),
            (&["api.example.com:8443/v1"], "https://api.example.com:8443/v1"),
            (&["https://p{port}.example.com:{port}"], "https://p80.example.com:80"),
            (&["./v1.2"], "/v1.2"),
            (&["https://{unknown}.example.com", "/api"], "/api"),
        ];
        for (urls, expected) in cases {
            let server = |url| json!({ "url": url, "variables": { "port": { "default": 80 } } });
            assert_eq!(for_visitors(&listed(&urls.iter().map(server).collect())).as_deref(), Some(expected));
        }
    }
}
