use squad_sdk::reviewer::Severity;

use crate::support::{Random, assert_passes, scan, secrets, severities};

fn url(user_info: &str, host: &str) -> String {
    format!("DATABASE_URL=\"postgres://{user_info}@{host}/shop\"")
}

#[test]
fn the_range_is_the_password() {
    let mut random = Random(1);
    for pattern in ["<a8>", "<h32>", "Winter<d4>!", "<a6>%40<a6>", "<a6>@<a6>", "<a4>#<a4>:<a4>"] {
        let password = random.fill(pattern);
        for user in ["app", ""] {
            let text = url(&format!("{user}:{password}"), "db.acme.io:5432");
            assert_eq!(secrets("a.env", &text), [&password]);
        }
    }
}

#[test]
fn a_local_host_needs_a_strong_password() {
    let strong = Random(2).fill("<a20>");
    for host in ["localhost:5432", "db", "127.0.0.1", "db.example.com", "${HOST}"] {
        assert_eq!(secrets("a.env", &url(&format!("app:{strong}"), host)), [&strong]);
        assert_passes("a.env", &url("app:sunshine", host));
    }
}

#[test]
fn it_is_only_recommended_in_tests_and_prose() {
    let text = url(&Random(3).fill("app:<a16>"), "db.acme.io");
    assert_eq!(severities("src/db.py", &text), [Severity::MustFix]);
    assert_eq!(severities("tests/db.py", &text), [Severity::Recommended]);
    assert_eq!(severities("README.md", &text), [Severity::Recommended]);
}

#[test]
fn a_token_in_a_url_is_one_finding() {
    let mut random = Random(4);
    for (user_info, rule) in [
        ("bot:ghp_<a36>", "github-token"),
        ("ghp_<a36>:x-oauth-basic", "github-token"),
        ("<h40>", "url-credential"),
    ] {
        let found = scan("a.env", &url(&random.fill(user_info), "github.com"));
        assert_eq!(found.iter().map(|finding| &finding.rule).collect::<Vec<_>>(), [rule]);
    }
}

#[test]
fn stand_ins_pass() {
    let passwords = "password pass postgres app my_db_pass123 p%40ssw0rd changeme ${DB_PASS} \
        $DB_PASS {{password}} {password} {0} <password> [PASSWORD] %s %(password)s #{pw} $(cat) \
        ******** SMTP_PASSWORD x-oauth-basic (.*?)";
    for password in passwords.split(' ') {
        assert_passes("a.env", &url(&format!("app:{password}"), "db.acme.io"));
    }
}

#[test]
fn urls_without_credentials_pass() {
    for rest in [
        "git@github.com:acme/shop.git",
        "acme.io:8080?mail=ann@acme.io",
        "acme.io:8080/@ann",
        "[::1]:8080,ann@acme.io",
        &Random(5).fill("<h32>@o1.ingest.sentry.io/1"),
    ] {
        assert_passes("a.py", &format!("https://{rest}"));
    }
}
