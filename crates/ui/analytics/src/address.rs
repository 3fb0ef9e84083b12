//! Addresses and browsers, as short as a line has room for.

/// A URL without its origin. Any other text stays as it is.
pub fn path(url: &str) -> &str {
    let Some(rest) = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://")) else { return url };
    rest.find('/').map_or("/", |slash| &rest[slash..])
}

/// Such as `Firefox 150 on Linux`. A user agent that names no known browser stays as it is.
pub fn browser(user_agent: &str) -> String {
    // Each browser also names those that come after it here.
    const BROWSERS: [(&str, &str); 5] =
        [("Edg/", "Edge"), ("OPR/", "Opera"), ("Firefox/", "Firefox"), ("Chrome/", "Chrome"), ("Version/", "Safari")];
    const SYSTEMS: [(&str, &str); 7] = [
        ("Android", "Android"),
        ("iPhone", "iOS"),
        ("iPad", "iPadOS"),
        ("Windows", "Windows"),
        ("Macintosh", "macOS"),
        ("CrOS", "ChromeOS"),
        ("Linux", "Linux"),
    ];
    let named = BROWSERS.iter().find_map(|(token, name)| Some((name, user_agent.split_once(token)?.1)));
    let Some((name, rest)) = named else { return user_agent.to_owned() };
    let version: String = rest.chars().take_while(char::is_ascii_digit).collect();
    match SYSTEMS.iter().find(|(token, _)| user_agent.contains(token)) {
        Some((_, system)) => format!("{name} {version} on {system}"),
        None => format!("{name} {version}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_its_query_and_fragment() {
        let urls =
            ["https://shop.test/cart?step=2#pay", "http://localhost:80", "/go?to=https://a.test/b", "about:blank"];
        assert_eq!(urls.map(path), ["/cart?step=2#pay", "/", "/go?to=https://a.test/b", "about:blank"]);
    }

    #[test]
    fn a_browser_is_named_by_its_own_token() {
        let agents = [
            ("Mozilla/5.0 (Windows NT 10.0) Chrome/156.0.0.0 Safari/537.36 Edg/155.0", "Edge 155 on Windows"),
            ("Mozilla/5.0 (Linux; Android 10; K) Chrome/156.0.0.0 Mobile Safari/537.36", "Chrome 156 on Android"),
            ("Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) Version/26.1 Safari/605.1.15", "Safari 26 on macOS"),
            ("curl/8", "curl/8"),
        ];
        for (user_agent, name) in agents {
            assert_eq!(browser(user_agent), name);
        }
    }
}
