use crate::support::{Random, assert_passes, secrets};

#[test]
fn the_range_is_the_password() {
    let value = Random(1).fill("<a20>");
    for (path, text) in [
        ("a.sh", "curl -u admin:§ https://acme.io"),
        ("a.sh", "curl -X POST \\\n  --user 'admin:§' acme.io"),
        ("a.sh", "out=$(curl acme.io -sSu admin:§)"),
        ("a.sh", "curl -u §: acme.io"),
        (".netrc", "machine acme.io\n  login ci\n  password §\n"),
        ("home/_netrc", "default login ci password \"§\""),
        ("a.sh", "echo 'machine acme.io login ci password §' > ~/.netrc"),
        ("a.py", "get(url, auth=(\"admin\", \"§\"))"),
        ("a.py", "HTTPBasicAuth(\n  user,\n  '§',\n)"),
        ("a.go", "req.SetBasicAuth(\"admin\", \"§\")"),
        ("a.rs", ".basic_auth(\"admin\", Some(\"§\"))"),
        ("a.php", "'auth' => ['admin', '§']"),
        ("a.cs", "new NetworkCredential(\"admin\", \"§\")"),
    ] {
        assert_eq!(secrets(path, &text.replace('§', &value)), [&value], "{text}");
    }
}

#[test]
fn stand_ins_and_look_alikes_pass() {
    let value = Random(2).fill("<a20>");
    for (path, text) in [
        ("a.sh", "curl -u user:password https://acme.io"),
        ("a.sh", "curl -u \"$USER:$API_PASS\" https://acme.io"),
        ("a.sh", "curl -u ci:${{ secrets.PASS }} https://acme.io"),
        ("a.sh", "curl -u ci:$(cat file) https://acme.io"),
        ("a.sh", "curl acme.io | docker run -u app:§"),
        (".netrc", "machine acme.io login ci password <password>"),
        ("a.md", "The machine needs password Rotation2024."),
        ("a.py", "auth=('admin', 'password123')"),
        ("a.py", "author('admin', '§')"),
    ] {
        assert_passes(path, &text.replace('§', &value));
    }
}
