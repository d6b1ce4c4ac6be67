use squad_classifier::route;
use squad_sdk::classifier::{Candidate, Commit, Edits, Mode};
use squad_sdk::{ChangedFile, FileKind, Origin, Status};

/// With the kind that the host would give it.
fn file(path: &str, lines: u32) -> Candidate {
    let kind = match path.rsplit('.').next().unwrap() {
        _ if path.ends_with("CMakeLists.txt") => FileKind::Config,
        "md" | "txt" | "rst" | "LICENSE" => FileKind::Prose,
        "toml" | "yml" | "xml" | "mod" | "csproj" => FileKind::Config,
        "json" | "css" | "scss" => FileKind::Data,
        "png" | "xsd" | "avsc" => FileKind::Other,
        _ => FileKind::Code,
    };
    Candidate { file: ChangedFile::added(path, kind, lines), edits: None }
}

#[track_caller]
fn assert_rule(rule: &str, lines: u32, paths: &str) {
    for path in paths.split_whitespace() {
        let route = route(&[file(path, lines)], &[]);
        assert_eq!(route.rule, rule, "{path}");
        assert!(route.reason.contains(path), "{}", route.reason);
    }
}

#[test]
fn migrations_and_schemas_are_deep() {
    assert_rule(
        "schema",
        1,
        "report.SQL shop/migrations/0002_note.py db/migrate/2027_add.rb db/schema.rb prisma/schema.prisma \
        alembic/versions/ab12.py database/migrations/create.php src/Shop.Migrations/Init.cs Data/ShopModelSnapshot.cs \
        src/main/resources/db/changelog/1.xml user.schema.ts migration/src/m2027_init.rs \
        db/knex_migrations/1.js DataMigrations/a.cs src/schemas/user.py db/schema/a.rb a.xsd a.proto a.avsc",
    );
    assert_rule("frontend", 1, "templates/schema.html templates/migrations/list.html");
    assert_rule("small", 1, "migrations_ui/list.js");
    assert_rule("documentation", 1, "docs/migration/v2.md docs/schema.md");
}

#[test]
fn security_words_are_whole_words_in_code_paths() {
    assert_rule(
        "security-path",
        1,
        "AuthService.java src/sessions/store.go OAuth2Client.cs parseJWT.ts reset-password.vue \
        CORS_POLICY.py cookies.rb tests/test_login.py k8s/rbac.yml",
    );
    assert_rule(
        "small",
        1,
        "author.py tokenizer.py cryptography.py obsession.rs assets/login.png locales/login.json",
    );
    assert_rule("documentation", 1, "docs/auth.md");
}

#[test]
fn a_commit_that_mentions_security_is_deep() {
    let rule = |message: &str| {
        route(&[file("README.md", 1)], &[Commit { sha: "abc".into(), message: message.into() }])
            .rule
    };
    for message in
        ["SECURITY: escape names", "Bump\n\nFixes CVE-2027-1", "Close vulnerabilities", "Add RBAC"]
    {
        assert_eq!(rule(message), "security-commit", "{message}");
    }
    for message in ["Fix insecurity", "Tidy\n\nReviewed-by: Someone <security@example.com>"] {
        assert_eq!(rule(message), "documentation", "{message}");
    }
}

#[test]
fn only_short_documentation_is_skipped() {
    assert_rule(
        "documentation",
        199,
        "README.md LICENSE notes.txt docs/a.rst docs/img/a.png docs/agents/review.md tests/README.md",
    );
    assert_rule("size", 200, "CHANGELOG.md");
    assert_rule(
        "small",
        1,
        "requirements.txt docs/requirements-dev.txt requirements/base.txt CMakeLists.txt docs/conf.py \
        AGENTS.md docs/CLAUDE.md web/claude.md agents/jared-review.md .claude/commands/a.md .github/copilot-instructions.md \
        PROMPT.md system_prompt.md docs/prompts/reviewer.md docs/SystemPrompt.txt",
    );
}

#[test]
fn a_rename_is_judged_by_both_names() {
    let renamed = |from: &str, to| {
        let mut candidate = file(to, 0);
        candidate.file.old_path = Some(from.to_owned());
        route(&[candidate], &[]).rule
    };
    assert_eq!(renamed("auth.py", "misc.py"), "security-path");
    assert_eq!(renamed("a.py", "a.md"), "small");
    assert_eq!(renamed("a.py", "tests/a.py"), "small");
    assert_eq!(renamed("a.rst", "a.md"), "documentation");
}

#[test]
fn thin_and_full() {
    assert_rule("tests", 900, "e2e/checkout.spec.ts Button.test.tsx cart_test.go");
    assert_rule("small", 50, "a.py");
    assert_rule("size", 51, "a.py");
    assert_rule("frontend", 1, "a.tsx a.jsx a.vue a.svelte a.css a.scss a.HTML");
    assert_eq!(route(&[file("a.py", 25), file("b.py", 25)], &[]).mode, Mode::Thin);
    assert_eq!(route(&[file("a.py", 1), file("b.py", 1), file("c.py", 1)], &[]).mode, Mode::Full);
}

#[test]
fn lockfiles_with_version_bumps_are_thin() {
    let is_bump = |path, removed: &str, added: &str| {
        let mut edited = file(path, 1);
        edited.file.status = Status::Modified;
        edited.edits = Some(Edits { removed: removed.into(), added: added.into() });
        let mut lockfile = file("yarn.lock", 900);
        lockfile.file.origin = Origin::Lockfile;
        route(&[edited, lockfile], &[]).mode == Mode::Thin
    };
    assert!(is_bump("package.json", r#""react": "^18.2.0","#, r#""react": "19.0.0-rc.1","#));
    assert!(is_bump("go.mod", "golang.org/x/net v0.1.0", "golang.org/x/net v0.2.0"));
    assert!(is_bump("requirements/dev.txt", "flask==2.0", "flask==3.0.1"));
    assert!(is_bump("pom.xml", "<version>1.0</version>", "<version>1.1</version>"));
    assert!(is_bump("shop/__init__.py", "__version__ = '1.0'", "__version__ = '1.1'"));
    assert!(is_bump("ci.yml", "- uses: actions/checkout@v4", "- uses: actions/checkout@v5"));
    assert!(!is_bump("package.json", r#""react": "18.2.0","#, r#""raect": "18.2.0","#));
    assert!(!is_bump("package.json", "\"a\": \"1\"\n", "\"a\": \"2\"\n\"b\": \"1\"\n"));
    assert!(is_bump("package.json", r#""a": ">=1 <3 || 4.x","#, r#""a": ">=2 <4 || 5.x","#));
    assert!(is_bump("package.json", r#""a": "npm:b@1","#, r#""a": "npm:b@2","#));
    assert!(is_bump("Cargo.toml", r#"memchr = "1""#, r#"memchr = "2""#));
    assert!(is_bump(".nvmrc", "20", "22"));
    for (path, old, new) in [
        ("package.json", r#""dev": "vite --port 3000","#, r#""dev": "vite --port 8080","#),
        ("package.json", r#""dev": "serve -l 127.0.0.1","#, r#""dev": "serve -l 0.0.0.0","#),
        ("package.json", r#""port": 3000,"#, r#""port": 8080,"#),
        ("pyproject.toml", "line-length = 88", "line-length = 100"),
        ("pyproject.toml", "addopts = '--timeout 1.5'", "addopts = '--timeout 2.5'"),
    ] {
        assert!(!is_bump(path, old, new), "{new}");
    }
    assert!(!is_bump("client.py", "timeout = 1.5", "timeout = 2.5"));
    assert!(!is_bump("client.py", "if version > 1.5:", "if version > 2.5:"));
}
