//! What makes a change deep.

use squad_sdk::classifier::Commit;
use squad_sdk::paths::{file_name, folders, stem_and_extension, words};
use squad_sdk::{ChangedFile, FileKind};

use crate::{lists, names};

const SECURITY_WORDS: &str = "auth authn authz authentication authorization oauth login session \
    password passport crypto jwt rbac permission cors csp cookie";
const COMMIT_WORDS: &str = "security cve cves vulnerability vulnerabilities vuln vulns rbac";
const SCHEMA_EXTENSIONS: &str =
    "sql psql pgsql ddl cql prisma dbml edmx xsd proto avsc avdl thrift";
/// A page may show a schema or a list of migrations, but is neither.
const PAGE_EXTENSIONS: &str =
    "html htm xhtml vue svelte astro ejs erb haml hbs j2 jinja jinja2 njk pug twig cshtml razor";
/// Django, Rails, Laravel, Flyway, EF Core, Diesel, sqlx, Prisma, Knex and golang-migrate.
const MIGRATION_FOLDERS: &str = "migrations migration migrate post_migrate liquibase flyway";
/// Alembic and Liquibase.
const MIGRATION_PATHS: [&str; 2] = ["alembic/versions/", "db/changelog/"];

/// The name under which the file is a migration, schema or SQL file.
pub fn schema_path(file: &ChangedFile) -> Option<&str> {
    names(file).find(|path| {
        let (stem, extension) = stem_and_extension(path);
        // Liquibase and Prisma keep migrations as JSON or XML too, but a guide is not one.
        let is_structured =
            matches!(file.kind, FileKind::Code | FileKind::Config) || extension == "json";
        let is_migration = || {
            folders(path).any(|folder| {
                lists(MIGRATION_FOLDERS, folder.rsplit('.').next().unwrap_or(folder))
                    || words(folder).last().is_some_and(|last| last == "migrations")
            }) || MIGRATION_PATHS.iter().any(|folders| path.contains(folders))
                || file_name(path).starts_with("db.changelog")
                || stem.ends_with("ModelSnapshot")
        };
        let is_schema = || {
            stem.rsplit(['.', '_', '-']).next().is_some_and(|last| lists("schema schemas", last))
                || folders(path).any(|folder| lists("schema schemas", folder))
        };
        lists(SCHEMA_EXTENSIONS, &extension)
            || is_structured
                && !lists(PAGE_EXTENSIONS, &extension)
                && (is_migration() || is_schema())
    })
}

/// The name under which a code file's path has a security word, and that word.
pub fn security_path(file: &ChangedFile) -> Option<(&str, String)> {
    let is_security_word = |word: &String| {
        lists(SECURITY_WORDS, word)
            || word.strip_suffix('s').is_some_and(|one| lists(SECURITY_WORDS, one))
    };
    names(file)
        .filter(|_| matches!(file.kind, FileKind::Code | FileKind::Config))
        .find_map(|path| Some((path, words(path).into_iter().find(is_security_word)?)))
}

/// The commit's id, and the word with which it mentions security.
pub fn security_mention(commit: &Commit) -> Option<(&str, String)> {
    let is_trailer = |line: &&str| {
        line.split_once(':').is_some_and(|(key, _)| key.to_ascii_lowercase().ends_with("-by"))
    };
    let mut lines = commit.message.lines().filter(|line| !is_trailer(line));
    let word =
        lines.find_map(|line| words(line).into_iter().find(|word| lists(COMMIT_WORDS, word)))?;
    Some((&commit.sha, word))
}
