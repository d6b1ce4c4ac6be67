use squad_sdk::reviewer::Severity;
use squad_sdk::{ChangedFile, Origin};

use crate::support::{Random, assert_passes, file, secrets, severities};

#[test]
fn the_range_is_the_value_in_every_syntax() {
    let value = Random(1).fill("<a32>");
    for (path, text) in [
        ("a.py", "API_KEY = '§'"),
        ("a.py", "connect(password=\"§\")"),
        ("a.py", "secret: bytes = b'§'"),
        ("a.py", "app.config['SECRET_KEY'] = '§'"),
        ("a.py", "os.getenv('API_TOKEN', '§')"),
        ("a.py", "if token == '§':"),
        ("a.ts", "const clientSecret: string = `§`;"),
        ("a.ts", "process.env.JWT_SECRET || '§'"),
        ("a.ts", "{ Authorization: 'Bearer §' }"),
        ("a.ts", "fetch('https://acme.io/v1?api_key=§&page=2')"),
        ("a.ts", r#"body = "{\"password\":\"§\"}""#),
        ("a.go", "authToken := \"§\""),
        ("a.go", "var signingKey = []byte(\"§\")"),
        ("a.go", "const apiKey string = \"§\""),
        ("a.rs", "const API_KEY: &'static str = \"§\";"),
        ("a.c", "#define API_TOKEN \"§\""),
        ("a.c", "char password[] = \"§\";"),
        ("a.cs", "\"Server=db;Password=§;Pooling=true\""),
        ("a.java", "source.setPassword(\"§\");"),
        ("a.php", "'db_pass' => '§',"),
        ("a.sh", "export PGPASSWORD=§"),
        ("a.sh", "curl -H 'Authorization: Bearer §' acme.io"),
        ("a.sh", "curl -H \"X-Api-Key: §\""),
        ("a.sh", "deploy --token § --yes"),
        ("a.env", "NEXT_AUTH_SECRET=§"),
        ("a.env", "PAGE_ACCESS_TOKEN=§"),
        ("a.env", "API_KEY_STAGING=§ # mine"),
        ("a.env", "//registry.npmjs.org/:_authToken=§"),
        ("a.json", "{\"accessToken\": \"§\"}"),
        ("a.yml", "db:\n  password: §\n"),
        ("a.yml", "- name: DB_PASSWORD\n  value: §\n"),
        ("a.yml", "- SECRET_KEY_BASE=${SECRET_KEY_BASE:-§}"),
        ("a.toml", "api-key = \"§\""),
        ("a.properties", "spring.datasource.password=§"),
        ("a.xml", "<db password=\"§\"/>"),
        ("a.xml", "<password>§</password>"),
        ("a.xml", "<add key=\"ApiKey\" value=\"§\"/>"),
    ] {
        assert_eq!(secrets(path, &text.replace('§', &value)), [&value], "{text}");
    }
}

#[test]
fn nearly_every_random_value_is_found() {
    let mut random = Random(2);
    for (pattern, misses_allowed) in [
        ("<a32>", 10),
        ("<h32>", 10),
        ("<b43>=", 10),
        ("<h8>-<h4>-<h4>-<h4>-<h12>", 10),
        ("eyJ<u33>.eyJ<u80>.<u43>", 10),
        ("<l32>", 20),
        ("<p50>", 40),
        ("<a16>", 60),
        ("<p12>", 200),
    ] {
        let is_missed = |value: &String| secrets("a.env", &format!("PASSWORD={value}")) != [value];
        let missed: Vec<_> = (0..2_000).map(|_| random.fill(pattern)).filter(is_missed).collect();
        assert!(missed.len() <= misses_allowed, "{pattern}: {} as in {missed:?}", missed.len());
    }
}

#[test]
fn severity_follows_the_file() {
    let text = Random(3).fill("api_key = '<a32>'");
    assert_eq!(severities("src/a.py", &text), [Severity::MustFix]);
    assert_eq!(severities("tests/a.py", &text), [Severity::Recommended]);
    assert_eq!(severities("README.md", &text), [Severity::Recommended]);
    let of_origin = |origin, text: &str| -> Vec<_> {
        let findings = squad_secrets::scan(&ChangedFile { origin, ..file("a.py") }, text);
        findings.iter().map(|finding| finding.severity).collect()
    };
    for text in [text, Random(3).fill("aws_secret_access_key = '<a40>'")] {
        assert_eq!(of_origin(Origin::Generated, &text), [Severity::Recommended]);
        assert_eq!(of_origin(Origin::Vendored, &text), [Severity::Recommended]);
        assert_eq!(of_origin(Origin::Lockfile, &text), []);
    }
}

#[test]
fn a_wrapped_value_is_found() {
    let value = Random(7).fill("<a40>");
    for (path, text) in [
        ("a.ts", "const apiSecret =\n  \"§\";"),
        ("a.ts", "const apiSecret: string =\n  \"§\";"),
        ("a.ts", "clientSecret:\n '§',"),
        ("a.ts", "process.env.JWT_SECRET ||\n  '§'"),
        ("a.py", "API_KEY = (\n \"§\"\n)"),
        ("a.py", "API_KEY = (  # noqa\n b\"§\"\n)"),
        ("a.py", "API_KEY = \\\n '§'"),
        ("a.py", "API_KEY = \"\"\"§\"\"\""),
        ("a.py", "API_KEY = \"\"\"\n§\n\"\"\""),
        ("a.py", "os.getenv(\n  'API_TOKEN',\n  '§',\n)"),
        ("a.java", "source.setPassword(\n  \"§\");"),
        ("a.yml", "db:\n  password: >-\n    §\n  user: a\n"),
        ("a.yml", "- password: |\n    §"),
        ("a.yml", "password:\n  §\n"),
    ] {
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            assert_eq!(secrets(path, &text.replace('§', &value)), [&value], "{text}");
        }
    }
    let lines = Random(8).fill("<a40>\n  <a20>");
    assert_eq!(secrets("a.yml", &format!("token: |\n  {lines}\nnext: 1\n")), [&lines]);
}

#[test]
fn the_next_line_is_not_always_the_value() {
    let value = Random(9).fill("<a40>");
    for (path, text) in [
        ("a.env", "PASSWORD=\n§\n"),
        ("a.env", "PASSWORD=\n  BUILD=§\n"),
        ("a.yml", "token:\n  §: 1\n"),
        ("a.yml", "token:\n  \"§\": 1\n"),
        ("a.yml", "token: >-\n  § is the commit\n"),
        ("a.py", "token =\n\n'§'"),
    ] {
        assert_passes(path, &text.replace('§', &value));
    }
}

#[test]
fn names_that_hold_no_secret_pass() {
    let value = Random(4).fill("<a32>");
    let names = "key cache_key primaryKey public_key publicKeyToken password_hash hashedPassword \
        token_sha256 token_url secret_name password_label api_key_id nextPageToken csrf_token \
        ChangeToken clientRequestToken \
        tokenizer author bypass compass token.js src/auth recaptcha_site_key";
    for name in names.split(' ') {
        assert_passes("a.json", &format!("\"{name}\": \"{value}\""));
    }
}

#[test]
fn values_that_are_no_secret_pass() {
    let mut random = Random(5);
    let written = [
        "${DATABASE_PASSWORD_2}",
        "{{ vault_db_password }}",
        "<your-token-here>",
        "your_api_key_goes_here_123",
        "my-super-secret-key-2024",
        "X-Amz-Security-Token",
        "AWS4-HMAC-SHA256",
        "oauth2AccessTokenV2",
        "Enter your password again",
        "Passwortbestätigung",
        "Wachtwoordbevestiging",
        "<|endoftext|>",
        "2016-09-08T21:47:36Z",
        "/run/secrets/db_password",
        "^[a-zA-Z0-9_]{8,64}$",
        "0123456789abcdef0123456789abcdef",
        "cGFzc3dvcmQxMjM0NQ==",
        "Basic dXNlcm5hbWU6cGFzc3dvcmQ=",
    ];
    let generated = [
        "$2b$12$<a53>",
        "$argon2id$v=19$m=65536,t=3,p=4$<a22>$<a43>",
        "pbkdf2_sha256$600000$<a22>$<b43>=",
        "sha256:<h64>",
        "ENC[AES256_GCM,data:<b40>,type:str]",
        "<b30>EXAMPLEKEY",
        "<a20>...",
        "eyJ<u33>.eyJzdWIiOiIxMjM0NTY3ODkw<u50>.<u43>",
    ];
    for value in written.map(str::to_owned).into_iter().chain(generated.map(|p| random.fill(p))) {
        assert_passes("a.py", &format!("password = '{value}'"));
        assert_passes("a.yml", &format!("password: {value}"));
    }
}

#[test]
fn the_key_of_a_search_widget_passes() {
    let text = Random(6).fill("{ appId: '<U10>', apiKey: '<h32>', indexName: 'docs' }");
    assert_passes("site.config.ts", &text);
}

#[test]
fn expressions_pass() {
    for text in [
        "token = os.environ['GH_TOKEN_V2']",
        "password = b64dec2x(cfg.s3Pw)",
        "login(token=s3Cfg.x509Tkn2Jwt())",
        "secret = k8sV1b2HmacSha256Ctx",
        "token: Base64UrlToken256 = make()",
    ] {
        assert_passes("a.py", text);
    }
}
