//! The rules for SQL migrations.

mod dialect;
mod statements;

use std::cell::LazyCell;
use std::collections::BTreeSet;

use squad_sdk::paths;

use crate::by_line::{Hit, spanning};
use dialect::Dialect;
use statements::Tokens;

const DROPS_DATA: &str = "migration-drops-data";
const RENAME: &str = "migration-rename";
const REQUIRED_COLUMN: &str = "migration-required-column";
const BLOCKING_INDEX: &str = "migration-blocking-index";
const BLOCKING_ALTER: &str = "migration-blocking-alter";

/// A team that accepts one lock in a migration accepts them all.
pub const SAID_ONCE: [&str; 2] = [BLOCKING_INDEX, BLOCKING_ALTER];

/// What `ADD`, `DROP` and `RENAME` act on when it is not a column.
const NOT_COLUMNS: [&str; 12] = [
    "constraint",
    "index",
    "key",
    "primary key",
    "foreign key",
    "unique",
    "check",
    "partition",
    "default",
    "fulltext",
    "projection",
    "ttl",
];

/// A migration that goes forward. One that undoes another is meant to destroy what that made.
pub fn is_one(path: &str) -> bool {
    let (stem, extension) = paths::stem_and_extension(path);
    if extension != "sql" {
        return false;
    }
    let is_flyway = |letter| {
        let version = stem.strip_prefix(letter).filter(|_| stem.contains("__"));
        version.is_some_and(|it: &str| it.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_undo = |word: &str| {
        let words = ["down", "downgrade", "downgrades", "rollback", "rollbacks", "revert", "undo"];
        words.iter().any(|undo| word.eq_ignore_ascii_case(undo))
    };
    let goes_down = is_flyway('U')
        || stem.split('.').chain(stem.rsplit(['_', '-']).take(1)).any(is_undo)
        || paths::folders(path).any(is_undo);
    (is_flyway('V') || path.to_ascii_lowercase().contains("migrat")) && !goes_down
}

pub fn find<'a>(path: &str, text: &'a str) -> Vec<Hit<'a>> {
    let statements = statements::upward(text);
    let statements = || statements.iter().map(|tokens| Tokens(tokens));
    let made = Made::by(statements());
    let dialect = LazyCell::new(|| dialect::of(path, text));
    let applies = |rule: &str| match rule {
        BLOCKING_INDEX | BLOCKING_ALTER => *dialect == Dialect::Postgres,
        // MySQL fills the old rows with zeros and empty strings.
        REQUIRED_COLUMN => *dialect != Dialect::MySql,
        _ => true,
    };
    let mut hits = Vec::new();
    let mut note = |rule: Option<&'static str>, Tokens(tokens): Tokens<'_, 'a>| {
        if let (Some(rule), Some(first), Some(last)) = (rule, tokens.first(), tokens.last())
            && applies(rule)
        {
            hits.push((rule, spanning(text, first, last)));
        }
    };
    for statement in statements() {
        let mut rest = statement;
        if !rest.eat("alter table") {
            note(judge_statement(statement, &made), statement);
            continue;
        }
        let table = rest.name();
        if made.has_users(&table) {
            rest.clauses().for_each(|clause| note(judge_alteration(clause, &table, &made), clause));
        }
    }
    hits
}

/// What the migration itself makes. That has no users yet, or takes the place of what is dropped.
#[derive(Default)]
struct Made {
    tables: BTreeSet<String>,
    /// Each after its table.
    columns: BTreeSet<(String, String)>,
    /// Tables whose rows it copies, as when a table is rebuilt or refilled.
    copied: BTreeSet<String>,
    /// Tables on which it validates a constraint, which spares `SET NOT NULL` its scan.
    validated: BTreeSet<String>,
}

impl Made {
    fn by<'s, 'a: 's>(statements: impl Iterator<Item = Tokens<'s, 'a>>) -> Self {
        let mut made = Self::default();
        for mut statement in statements {
            let mut source = statement;
            if source.eat_any(&["insert", "create"]) && source.eat_through("from") {
                made.copied.insert(source.name());
            }
            if statement.eat("create") {
                statement.eat_any(&["temp", "temporary", "unlogged", "virtual"]);
                if statement.eat_any(&["table", "materialized view"]) {
                    made.tables.insert(statement.name());
                }
            } else if statement.eat("alter table") {
                let table = statement.name();
                statement.clauses().for_each(|clause| made.alter(&table, clause));
            }
        }
        made
    }

    fn alter(&mut self, table: &str, mut clause: Tokens) {
        if clause.eat("rename to") {
            if self.tables.contains(table) {
                self.tables.insert(clause.name());
            }
        } else if clause.eat("validate") {
            self.validated.insert(table.to_owned());
        } else if clause.eat_any(&["add column", "add"])
            || clause.eat("rename") && self.has_column(table, clause) && clause.eat_through("to")
        {
            self.columns.insert((table.to_owned(), clause.name()));
        }
    }

    fn has_users(&self, table: &str) -> bool {
        !self.tables.contains(table) && !table.split('_').any(|word| matches!(word, "tmp" | "temp"))
    }

    fn has_column(&self, table: &str, mut column: Tokens) -> bool {
        column.eat("column");
        self.columns.contains(&(table.to_owned(), column.name()))
    }
}

fn judge_statement(mut statement: Tokens, made: &Made) -> Option<&'static str> {
    let is_old = |mut table: Tokens| made.has_users(&table.name());
    let is_lost = |mut table: Tokens| is_old(table) && !made.copied.contains(&table.name());
    if statement.eat_any(&["drop table", "truncate table", "truncate"]) {
        statement.clauses().any(is_lost).then_some(DROPS_DATA)
    } else if statement.eat("delete from") {
        let is_narrowed = ["where", "join", "limit"].iter().any(|word| statement.has(word));
        (!is_narrowed && is_lost(statement)).then_some(DROPS_DATA)
    } else if statement.eat("drop database")
        || statement.eat("drop schema") && statement.has("cascade")
    {
        Some(DROPS_DATA)
    } else if statement.eat("rename table") {
        is_old(statement).then_some(RENAME)
    } else if statement.eat_any(&["create index", "create unique index"]) {
        let blocks = !statement.eat("concurrently") && statement.eat_through("on");
        // `ON ONLY` makes the empty parent of a partitioned index.
        (blocks && !statement.eat("only") && is_old(statement)).then_some(BLOCKING_INDEX)
    } else {
        None
    }
}

fn judge_alteration(mut clause: Tokens, table: &str, made: &Made) -> Option<&'static str> {
    let is_old_column =
        |mut rest: Tokens| !made.has_column(table, rest) && !rest.eat_any(&NOT_COLUMNS);
    if clause.eat("drop") {
        (is_old_column(clause) && !made.copied.contains(table)).then_some(DROPS_DATA)
    } else if clause.eat("rename") {
        is_old_column(clause).then_some(RENAME)
    } else if clause.eat("add") {
        let mut kind = clause;
        if kind.eat("constraint") {
            kind.name();
        }
        if kind.eat_any(&["foreign key", "check"]) {
            return (!clause.has("not valid")).then_some(BLOCKING_ALTER);
        }
        let fillers =
            ["default", "generated", "identity", "as", "serial", "bigserial", "is not null"];
        let is_required = clause.has("not null") && !fillers.iter().any(|word| clause.has(word));
        is_required.then_some(REQUIRED_COLUMN)
    } else if clause.eat_any(&["alter column", "alter"]) {
        clause.name();
        // A change to one of these is nearly always a widening, which rewrites nothing.
        let strings = ["text", "varchar", "character varying", "citext"];
        let rewrites = clause.eat_any(&["type", "set data type"]) && !clause.eat_any(&strings);
        let scans = clause.eat("set not null") && !made.validated.contains(table);
        (rewrites || scans).then_some(BLOCKING_ALTER)
    } else {
        None
    }
}
