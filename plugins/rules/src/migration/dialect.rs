//! Which database a migration is for, since they lock and fill tables differently.

use squad_sdk::paths;
use squad_sdk::reviewer::repo::{self, Side};

use super::statements;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Postgres,
    MySql,
    Other,
}

const NAMES: [(Dialect, &str); 3] = [
    (Dialect::Postgres, "postgres postgresql pg"),
    (Dialect::MySql, "mysql mariadb"),
    (Dialect::Other, "sqlite mssql sqlserver oracle cockroach cockroachdb clickhouse spanner"),
];

const KEYWORDS: [(Dialect, &str); 3] = [
    (Dialect::Postgres, "bigserial bytea concurrently jsonb plpgsql serial timestamptz"),
    (Dialect::MySql, "auto_increment innodb longtext mediumtext"),
    (Dialect::Other, "autoincrement datetime mergetree nvarchar pragma rowid varchar2"),
];

/// A short migration often does not tell, and then the first one in its folder is asked. If that
/// does not either, it is taken for PostgreSQL.
pub fn of(path: &str, text: &str) -> Dialect {
    let lower = path.to_ascii_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_ascii_alphabetic()).collect();
    listed(&NAMES, &words)
        .or_else(|| by_keywords(text))
        .or_else(|| by_keywords(&first_migration(path)?))
        .unwrap_or(Dialect::Postgres)
}

fn by_keywords(text: &str) -> Option<Dialect> {
    let tokens = statements::upward(text).concat();
    let has_backticks = || tokens.iter().any(|token| token.starts_with('`'));
    listed(&KEYWORDS, &tokens).or_else(|| has_backticks().then_some(Dialect::MySql))
}

fn listed(lists: &[(Dialect, &str)], words: &[&str]) -> Option<Dialect> {
    let holds = |name| words.iter().any(|word| word.eq_ignore_ascii_case(name));
    lists.iter().find(|(_, names)| names.split(' ').any(holds)).map(|(dialect, _)| *dialect)
}

fn first_migration(path: &str) -> Option<String> {
    // Some tools give each migration a folder of its own.
    let has_own_folder = matches!(paths::file_name(path), "up.sql" | "migration.sql");
    let folder = path.rsplitn(if has_own_folder { 3 } else { 2 }, '/').last()?;
    let first =
        repo::paths(&format!("{folder}/"), ".sql").into_iter().find(|it| super::is_one(it))?;
    repo::read(&first, Side::New)
}
