use squad_sdk::reviewer::Severity;

use crate::support::{Random, assert_passes, secrets, severities};

fn edge(side: &str, label: &str) -> String {
    format!("-----{side} {label}-----")
}

fn lines(label: &str) -> Vec<String> {
    let mut random = Random(1);
    let body = ["MIIE<b60>", "<b64>", "+<b63>", "<b64>", "<b10>=="].map(|line| random.fill(line));
    [&[edge("BEGIN", label)], &body[..], &[edge("END", label)]].concat()
}

const JOINTS: &[&str] =
    &["\n", "\n    ", r"\n", r"\r\n", r"\\n", "\\n\" +\n  \"", "\\n'\n  '", "\",\n\"", "\n# ", " "];

#[test]
fn each_kind_of_key_is_a_blocker() {
    for kind in ["", "RSA ", "EC ", "DSA ", "OPENSSH ", "ENCRYPTED "] {
        let key = lines(&format!("{kind}PRIVATE KEY")).join("\n");
        assert_eq!(severities("tests/key.pem", &key), [Severity::Blocker], "{kind}");
    }
}

#[test]
fn the_range_is_the_block_however_its_lines_are_joined() {
    for joint in JOINTS.iter().chain(&["", "\");\nbuilder.append(\""]) {
        let key = lines("PRIVATE KEY").join(joint);
        assert_eq!(secrets("a.js", &format!("private_key = \"{key}\\n\";\nrun()")), [key]);
    }
}

#[test]
fn a_key_without_its_end_line_stops_at_its_last_line() {
    let other = Random(2).fill("<b44>");
    for joint in JOINTS {
        let key = lines("RSA PRIVATE KEY")[..6].join(joint);
        assert_eq!(secrets("a.js", &format!("a = \"{key}\"\ndigest = \"{other}\"")), [key]);
    }
}

#[test]
fn armour_headers_and_escaped_slashes_are_part_of_the_key() {
    let mut encrypted = lines("RSA PRIVATE KEY");
    encrypted.insert(1, Random(3).fill("Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,<h32>\n"));
    let mut pgp = lines("PGP PRIVATE KEY BLOCK");
    pgp.insert(6, "=k3Zq".to_owned());
    pgp.insert(1, "Version: GnuPG v2\n".to_owned());
    let json = lines("PRIVATE KEY").join(r"\n").replace('/', r"\/");
    for key in [encrypted.join("\n"), pgp.join("\n"), json] {
        assert_eq!(secrets("key.pem", &key), [&key]);
    }
}

#[test]
fn the_shortest_keys_are_found() {
    let mut random = Random(4);
    let (begin, end) = (edge("BEGIN", "PRIVATE KEY"), edge("END", "PRIVATE KEY"));
    for _ in 0..2_000 {
        let key = format!("{begin}\n{}\n{end}", random.fill("MC4CAQAwBQYDK2VwBCIEI<b43>"));
        assert_eq!(secrets("key.pem", &format!("{begin}\n{key}\n{key}")), [&key, &key]);
    }
}

#[test]
fn a_header_without_key_material_passes() {
    let (begin, end) = (edge("BEGIN", "PRIVATE KEY"), edge("END", "PRIVATE KEY"));
    let noise = Random(5).fill("<b64>");
    for text in [
        format!("if pem.startswith('{begin}'):"),
        format!("{begin}\n...\n{end}"),
        format!("{begin}\n{noise}...\n{end}"),
        format!("{begin}\n{}\n{end}", "Xx".repeat(64)),
        format!(
            "'{begin}' + encodedPrivateKeyMaterialFromTheEnvironmentWithoutAnyLineBreaks + '{end}'"
        ),
        format!("HEADER = '{begin}'\nDIGEST = '{noise}'"),
        lines("PUBLIC KEY").join("\n"),
        lines("CERTIFICATE").join("\n"),
    ] {
        assert_passes("a.py", &text);
    }
}
