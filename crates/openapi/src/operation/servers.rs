//! Where a document says that its API is.

use serde_json::Value;

use crate::document::{items, members, text};

/// The URLs of a `servers` list, with each variable at its default.
pub(crate) fn listed(servers: &Value) -> Vec<String> {
    let url = |server: &Value| {
        let mut url = text(&server["url"])?.to_owned();
        for (name, variable) in members(&server["variables"]) {
            let default = variable["default"].as_str().map_or_else(|| variable["default"].to_string(), Into::into);
            url = url.replacen(&format!("{{{name}}}"), &default, 1);
        }
        (!url.contains('{')).then(|| url.trim_end_matches('/').to_owned())
    };
    items(servers).iter().filter_map(url).collect()
}

/// The one URL of a Swagger 2 document.
pub(crate) fn of_swagger(root: &Value) -> String {
    let path = text(&root["basePath"]).unwrap_or_default().trim_matches('/');
    let schemes = items(&root["schemes"]);
    let is_plain = schemes.iter().any(|scheme| scheme == "http") && schemes.iter().all(|scheme| scheme != "https");
    let origin = text(&root["host"]).map(|host| format!("{}://{host}", if is_plain { "http" } else { "https" }));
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
