//! What is known about a class from its name.

/// Words that only the name of a security class has.
const SECURITY_WORDS: &str = "auth authentication authn authorisation authorization authz \
    clickjacking cors credential credentials crypto cryptography csrf cve cwe deserialisation \
    deserialization encryption exploit idor injection insecure jwt oauth password passwords pii \
    privilege rce redos sanitisation sanitization secret secrets security spoofing sqli ssl ssrf \
    tls unauthenticated unauthorised unauthorized vulnerability vulnerable xsrf xss xxe";

/// The same, for words that are harmless alone.
const SECURITY_PHRASES: [&str; 14] = [
    "access-control",
    "buffer-overflow",
    "data-exposure",
    "denial-of-service",
    "directory-traversal",
    "information-disclosure",
    "input-validation",
    "memory-safety",
    "open-redirect",
    "path-traversal",
    "prototype-pollution",
    "session-fixation",
    "timing-attack",
    "use-after-free",
];

/// Each name with its meaning, from the page that publishes them.
pub fn published_classes() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("../../docs/classes.md")
        .lines()
        .filter_map(|row| row.strip_circumfix("| `", " |")?.split_once("` | "))
}

/// The published name, if this is only another spelling of it, as `Logic_Error` is.
pub fn as_published(class: &str) -> &str {
    let spelt = class.replace(['_', ' '], "-");
    let mut names = published_classes().map(|(name, _)| name);
    names.find(|name| name.eq_ignore_ascii_case(&spelt)).unwrap_or(class)
}

/// It goes by the words of the name, since a reviewer may use one that is not published.
pub fn is_security_class(class: &str) -> bool {
    let name = format!("-{}-", class.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-"));
    (SECURITY_WORDS.split(' ').chain(SECURITY_PHRASES))
        .any(|words| name.contains(&format!("-{words}-")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_published_security_classes_are_the_first_ones_and_memory_safety() {
        let names = || published_classes().map(|(name, _)| name);
        let expected = names().take_while(|name| *name != "logic-error").chain(["memory-safety"]);
        let found: Vec<_> = names().filter(|name| is_security_class(name)).collect();
        assert_eq!(found, expected.collect::<Vec<_>>());
        assert_eq!(found.len(), 15);
    }

    #[test]
    fn other_names_count_by_whole_words() {
        for name in ["ldap-injection", "CSRF", "missing_auth", "Open Redirect", "security"] {
            assert!(is_security_class(name), "{name}");
        }
        for name in ["author-name", "secretary", "tree-traversal", "readability", ""] {
            assert!(!is_security_class(name), "{name}");
        }
    }
}
