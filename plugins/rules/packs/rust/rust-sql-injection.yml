id: rust-sql-injection
language: rust
severity: error
message: A value is pasted into the text of an SQL query
note: >-
  A value that holds a quote or SQL of its own changes what the query does. Write a placeholder in
  the query and bind the value, as in `query("... WHERE name = $1").bind(name)`.
# `format!` does not show a value's type. Only between quotes is it surely text.
utils:
  runs-query:
    kind: call_expression
    has: {field: function, regex: '(^|[.:])(query(_as|_scalar|_row|_one|_opt)?|sql_query|raw_sql|execute(_batch)?|batch_execute|prepare)(::<.*>)?$'}
rule:
  kind: macro_invocation
  all:
    - regex: '^format!\(\s*r?#*"(?i-u:[\s\\]*(select|insert|update|delete|with)\s)'
    - regex: '([=(,]|(?i-u:like))\s*''%?\{([a-z_][a-z0-9_]*)?\}'
    - not: {regex: 'quot|escap|replace\(|table|schema|database|,\s*[A-Z][A-Z_]+\s*,?\s*\)$'}
    - inside:
        stopBy: {any: [{kind: let_declaration}, {kind: block}]}
        any:
          - matches: runs-query
          - kind: let_declaration
            has: {field: pattern, pattern: $QUERY}
            precedes:
              stopBy: end
              any:
                - {matches: runs-query, has: {field: arguments, has: {stopBy: end, pattern: $QUERY}}}
                - has: {stopBy: end, matches: runs-query, has: {field: arguments, has: {stopBy: end, pattern: $QUERY}}}
metadata:
  class: sql-injection
  tests: skip
  searches: file
  words: ["'{", "'%{"]
  bad:
    - |
      fn find(db: &Connection, name: &str) -> Result<Statement> {
          db.prepare(&format!("SELECT * FROM users WHERE name = '{name}'"))
      }
    - |
      async fn remove(pool: &PgPool, name: &str) -> Result<()> {
          let query = format!("DELETE FROM users WHERE name = '{}'", name);
          sqlx::query(&query).execute(pool).await?;
          Ok(())
      }
  good:
    - |
      async fn remove(pool: &PgPool, name: &str) -> Result<()> {
          sqlx::query("DELETE FROM users WHERE name = $1").bind(name).execute(pool).await?;
          Ok(())
      }
    - |
      fn find(db: &Connection, id: i64) {
          db.prepare(&format!("SELECT * FROM jobs WHERE id = {id} AND state = '{DONE}'"));
          println!("{}", format!("SELECT * FROM users WHERE name = '{name}'"));
      }
