id: go-query-in-loop
language: go
severity: warning
message: A query is made for each item
note: >-
  Each turn of the loop waits for the database, so the time grows with the number of items. Fetch
  them all before the loop, with `IN`, `ANY` or a join.
rule:
  kind: call_expression
  all:
    - has: {field: function, regex: '\.(Query(Row)?x?|Get|Select)(Context)?$'}
    - has: {field: arguments, regex: '(?i-u:["`]\s*select\s)(?s:.)*(?i-u:\swhere\s+[a-z_.]*id *= *[?$:@])'}
    - inside:
        stopBy: {any: [{kind: for_statement}, {kind: func_literal}]}
        kind: for_statement
        field: body
        has:
          kind: range_clause
          all:
            - has: {field: left, has: {kind: identifier, nthChild: {position: 1, reverse: true}, pattern: $ITEM}}
            # A list that is written out is short.
            - has: {field: right, not: {any: [{kind: composite_literal}, {kind: int_literal}]}}
    - has: {field: arguments, has: {stopBy: end, kind: identifier, pattern: $ITEM}}
metadata:
  class: n-plus-one
  tests: skip
  scripts: skip
  words: [SELECT, '"select ', '`select ']
  bad:
    - |
      package main

      func load(db *sql.DB, orders []*Order) {
          for _, order := range orders {
              db.QueryRow("SELECT name FROM users WHERE id = $1", order.UserID).Scan(&order.Name)
          }
      }
  good:
    - |
      package main

      func load(db *sql.DB, ids []int64) (*sql.Rows, error) {
          return db.Query("SELECT name FROM users WHERE id = ANY($1)", ids)
      }
    - |
      package main

      func wait(db *sql.DB, id int64) {
          for _, delay := range delays {
              time.Sleep(delay)
              db.QueryRow("SELECT state FROM jobs WHERE id = $1", id).Scan(&state)
          }
      }
