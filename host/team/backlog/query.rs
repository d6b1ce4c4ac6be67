//! SQL on a copy of the backlog in memory. A query can read that table and nothing else.

use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Error, ErrorCode, params};
use serde_json::Value;

use super::Item;

const TIME: Duration = Duration::from_secs(5);
const MOST_ROWS: usize = 100_000;
const RESULT_BYTES: usize = 64 << 20;
const VALUE_BYTES: i32 = 16 << 20;
const READS_ONLY: &str =
    "a query can only read. `backlog add`, `approve`, `done` and `cancel` make changes";
/// Sorts stay in memory, where the limit holds, and off the disk.
const SET_UP: &str = "
    PRAGMA temp_store = MEMORY;
    PRAGMA hard_heap_limit = 536870912;
    CREATE TABLE backlog (id TEXT PRIMARY KEY, title TEXT, status TEXT, kind TEXT, file TEXT,
        line INTEGER, sprint TEXT, issue INTEGER, position INTEGER);";

pub struct Rows {
    /// No two are the same.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

pub fn query(items: &[Item], sql: &str) -> Result<Rows> {
    let (database, sql) = (load(items).context("cannot load the backlog")?, sql.to_owned());
    // One call of a function can outlast an interrupt, so the answer is not waited for either.
    let (interrupt, (sender, answer)) = (database.get_interrupt_handle(), mpsc::channel());
    std::thread::spawn(move || sender.send(select(&database, &sql)));
    answer.recv_timeout(TIME).unwrap_or_else(|_| {
        interrupt.interrupt();
        bail!("the query takes longer than the limit of {} seconds", TIME.as_secs())
    })
}

fn load(items: &[Item]) -> rusqlite::Result<Connection> {
    let mut database = Connection::open_in_memory()?;
    database.execute_batch(SET_UP)?;
    let batch = database.transaction()?;
    let mut insert = batch.prepare("INSERT INTO backlog VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for (item, position) in items.iter().zip(1u32..) {
        let Item { id, title, status, kind, file, line, sprint, issue } = item;
        let status = status.name();
        insert.execute(params![id, title, status, kind, file, line, sprint, issue, position])?;
    }
    drop(insert);
    batch.commit()?;
    database.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    database.set_limit(Limit::SQLITE_LIMIT_LENGTH, VALUE_BYTES)?;
    database.authorizer(Some(|asked: AuthContext| match asked.action {
        AuthAction::Function { function_name: "load_extension" | "fts3_tokenizer" } => {
            Authorization::Deny
        }
        AuthAction::Select
        | AuthAction::Read { .. }
        | AuthAction::Recursive
        | AuthAction::Function { .. } => Authorization::Allow,
        _ => Authorization::Deny,
    }))?;
    Ok(database)
}

fn select(database: &Connection, sql: &str) -> Result<Rows> {
    let mut statement = database.prepare(sql).map_err(explain)?;
    // VACUUM does not ask the authorizer until it runs.
    ensure!(statement.readonly() && statement.column_count() > 0, READS_ONLY);
    let mut columns: Vec<String> = Vec::new();
    for (name, place) in statement.column_names().zip(1..) {
        let mut name = name.to_owned();
        while columns.contains(&name) {
            name = format!("{name}:{place}");
        }
        columns.push(name);
    }
    let (mut rows, mut bytes) = (Vec::new(), 0);
    let mut found = statement.query([]).map_err(explain)?;
    while let Some(row) = found.next().map_err(explain)? {
        let mut values = Vec::new();
        for (index, column) in columns.iter().enumerate() {
            let value = json_of(row.get_ref(index)?);
            bytes += column.len() + value.as_str().map_or(size_of::<f64>(), str::len);
            values.push(value);
        }
        rows.push(values);
        ensure!(
            rows.len() <= MOST_ROWS && bytes <= RESULT_BYTES,
            "the result is over the limit of {MOST_ROWS} rows or {} MiB",
            RESULT_BYTES >> 20
        );
    }
    Ok(Rows { columns, rows })
}

fn json_of(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Blob(bytes) => {
            bytes.iter().map(|it| format!("{it:02x}")).collect::<String>().into()
        }
    }
}

fn explain(error: Error) -> anyhow::Error {
    let code = match &error {
        Error::SqlInputError { error, .. } => Some(error.code),
        other => other.sqlite_error_code(),
    };
    match error {
        Error::MultipleStatement => anyhow!("a query is one statement"),
        Error::Empty => anyhow!("the query is empty"),
        _ if code == Some(ErrorCode::AuthorizationForStatementDenied) => anyhow!(READS_ONLY),
        other => anyhow!("the query failed: {other}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_statement_gives_a_table_or_a_refusal_and_changes_nothing() {
        let samples = [
            "SELECT id, id, 1 AS \"id:2\", x'ff', 1e999, NULL FROM (SELECT 1 AS id) -- ;",
            "WITH a(b) AS (VALUES (1)) INSERT INTO backlog (id) SELECT b FROM a RETURNING id",
            "SELECT count(*) FROM backlog; DROP TABLE backlog; PRAGMA query_only = 0",
        ];
        let database = load(&[]).unwrap();
        mangle::check(1500, &samples, |sql| {
            if let Ok(Rows { columns, rows }) = select(&database, sql) {
                assert_eq!(
                    std::collections::HashSet::<&String>::from_iter(&columns).len(),
                    columns.len()
                );
                assert!(rows.iter().all(|row| row.len() == columns.len()));
            }
            assert!(select(&database, "SELECT * FROM backlog").unwrap().rows.is_empty());
        });
    }
}
