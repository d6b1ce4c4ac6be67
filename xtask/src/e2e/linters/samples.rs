//! A small project for each linter. An emoji comes before each mistake, since it is one character,
//! two UTF-16 units and four bytes, and linters differ in which they count.

use serde_json::{Value, json};

pub struct Sample {
    /// Its key and value in the `linters` setting.
    pub name: &'static str,
    pub setting: Value,
    pub other_files: &'static [(&'static str, &'static str)],
    pub file: &'static str,
    pub committed: &'static str,
    /// Lines to add.
    pub clean: &'static str,
    pub mistake: &'static str,
    pub unreadable: &'static str,
    /// What the linter makes of `mistake`.
    pub flagged: &'static str,
    pub rule: &'static str,
    pub severity: &'static str,
    /// A file and its text, and what the user must then be told.
    pub broken_configuration: (&'static str, &'static str),
    pub complaint: &'static str,
}

pub fn all() -> Vec<Sample> {
    let custom = |name, output, format| Sample {
        name,
        setting: json!({
            "command": ["ruff", "check", "--no-cache", "--output-format", output, "{files}"],
            "format": format,
            "paths": ["*.py"],
        }),
        severity: "recommended",
        ..ruff()
    };
    // This format gives no end, so the rest of the line is flagged.
    let concise = Sample { flagged: "totl)", ..custom("ruff-concise", "concise", "lines") };
    let rdjson = custom("ruff-rdjson", "rdjson", "rdjson");
    vec![clippy(), clippy_in_a_member(), eslint(), ruff(), rdjson, concise, shellcheck()]
}

fn clippy() -> Sample {
    Sample {
        name: "clippy",
        setting: json!({}),
        other_files: &[
            ("Cargo.toml", "[package]\nname = \"shop\"\nedition = \"2024\"\n"),
            (".gitignore", "/target\n/Cargo.lock\n"),
        ],
        file: "src/lib.rs",
        committed: "pub fn is_old(cart: &[u8]) -> bool { cart.len() == 0 }\n",
        clean: "pub fn is_new(cart: &[u8]) -> bool { cart.is_empty() }",
        mistake: "pub fn label(cart: &[u8]) -> (char, bool) { ('🛒', cart.len() == 0) }",
        unreadable: "pub fn count() -> u8 { \"none\" }",
        flagged: "cart.len() == 0",
        rule: "len_zero",
        severity: "recommended",
        broken_configuration: ("clippy.toml", "no-such-key = 1\n"),
        complaint: "clippy.toml:1",
    }
}

fn clippy_in_a_member() -> Sample {
    Sample {
        setting: json!({"folder": "shop"}),
        other_files: &[
            ("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"shop\"]\n"),
            ("shop/Cargo.toml", "[package]\nname = \"shop\"\nedition = \"2024\"\n"),
            (".gitignore", "/target\n/Cargo.lock\n"),
        ],
        file: "shop/src/lib.rs",
        ..clippy()
    }
}

fn eslint() -> Sample {
    Sample {
        name: "eslint",
        setting: json!({}),
        other_files: &[("eslint.config.mjs", "export default [{ rules: { 'no-undef': 2 } }];\n")],
        file: "web shop/cart.js",
        committed: "export const old = missing;\n",
        clean: "export const total = 1;",
        mistake: "export const label = ['🛒', totl];",
        unreadable: "const = 1;",
        flagged: "totl",
        rule: "no-undef",
        severity: "must-fix",
        broken_configuration: (
            "eslint.config.mjs",
            "export default [{ rules: { nonesuch: 2 } }];\n",
        ),
        complaint: "nonesuch",
    }
}

fn ruff() -> Sample {
    Sample {
        name: "ruff",
        setting: json!({}),
        other_files: &[],
        file: "web shop/café.py",
        committed: "OLD = missing\n",
        clean: "TOTAL = 1",
        mistake: "LABEL = (\"🛒\", totl)",
        unreadable: "x = = 1",
        flagged: "totl",
        rule: "F821",
        severity: "must-fix",
        broken_configuration: ("ruff.toml", "no-such-key = 1\n"),
        complaint: "no-such-key",
    }
}

fn shellcheck() -> Sample {
    Sample {
        name: "shellcheck",
        setting: json!({}),
        other_files: &[],
        file: "web shop/deploy.sh",
        committed: "#!/bin/sh\nls $1\n",
        clean: "ls \"$2\"",
        mistake: "\tprintf '🛒 %s' $2",
        unreadable: "if then",
        flagged: "$2",
        rule: "SC2086",
        severity: "nit",
        broken_configuration: (".shellcheckrc", "disable SC2086\n"),
        complaint: ".shellcheckrc",
    }
}
