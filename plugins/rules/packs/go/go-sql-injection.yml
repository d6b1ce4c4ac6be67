id: go-sql-injection
language: go
severity: error
message: A value is pasted into the text of an SQL query
note: >-
  A value that holds a quote or SQL of its own changes what the query does.
  Write a placeholder in the query and pass the value separately, as in
  `db.Query("... WHERE name = $1", name)`.
# Only places where a placeholder could stand count: after a comparison or an opening quote.
# Table names, column lists and joined placeholders have to be pasted, so they are left alone.
utils:
  prepared:
    regex: '(?i-u)placeholder|quot|escap|literal|param[a-z]*\([a-z0-9]|bind|^strconv\.'
  value:
    all:
      - any: [{kind: identifier}, {kind: selector_expression}, {kind: index_expression}, {kind: call_expression}]
      - not: {matches: prepared}
      - not: {regex: '^[A-Z][A-Za-z0-9_]*$|([Tt]able(Name)?|[Cc]olumn|[Aa]lias|[Ee]xpr|SQL)$'}
      # A name that the function does not declare may be a constant from any file of the package.
      - any:
          - not: {kind: identifier}
          - pattern: $V
            inside:
              stopBy: end
              any:
                - has: {field: parameters, has: {has: {kind: identifier, pattern: $V}}}
                - {kind: for_statement, has: {kind: range_clause, matches: sets-value}}
                - matches: set-above
  sets-value:
    any:
      - has: {field: left, has: {pattern: $V}}
      - {kind: var_declaration, has: {has: {kind: identifier, pattern: $V}}}
  sum:
    kind: binary_expression
    any:
      - all:
          - has: {field: left, regex: '(?i-u)(([a-z0-9_")] *[!<>=]=?>?|like)\s*(''%?)?|[(,]\s*'')["`]$'}
          - has: {field: right, matches: value}
      - has: {field: left, matches: sum}
  runs-query:
    kind: call_expression
    has: {field: function, regex: '\.((Query|QueryRow|Exec|Prepare|Select|Get)x?(Context)?|MustExec|Raw)$'}
  passes-query:
    has:
      stopBy: end
      matches: runs-query
      has: {field: arguments, has: {pattern: $QUERY}}
  code: {not: {any: [{kind: comment}, {regex: '^[\n;]'}]}}
  # One of the next 8 statements runs the query.
  run-below: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-query}, {matches: run-below-7}]}]}}
  run-below-7: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-query}, {matches: run-below-6}]}]}}
  run-below-6: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-query}, {matches: run-below-5}]}]}}
  run-below-5: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-query}, {matches: run-below-4}]}]}}
  run-below-4: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-query}, {matches: run-below-3}]}]}}
  run-below-3: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-query}, {matches: run-below-2}]}]}}
  run-below-2: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-query}, {matches: run-below-1}]}]}}
  run-below-1: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {matches: passes-query}]}}
  # One of the last 8 statements sets the value.
  set-above: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {matches: set-above-7}]}]}}
  set-above-7: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {matches: set-above-6}]}]}}
  set-above-6: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {matches: set-above-5}]}]}}
  set-above-5: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {matches: set-above-4}]}]}}
  set-above-4: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {matches: set-above-3}]}]}}
  set-above-3: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {matches: set-above-2}]}]}}
  set-above-2: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {matches: set-above-1}]}]}}
  set-above-1: {follows: {stopBy: {matches: code}, all: [{matches: code}, {matches: sets-value}]}}
  # Finding a node's parent costs its depth, so long sums are set aside before any `inside`.
  short-sum:
    kind: binary_expression
    all:
      - has: {field: operator, regex: '^[+]$'}
      - not: {regex: '^([^+]*[+]){100}'}
rule:
  all:
    - any: [{kind: call_expression}, {matches: short-sum}]
    - regex: '^(fmt\.Sprintf\()?(?i-u:\s*["`]\s*(select|insert|update|delete|with|where|and|or)\s)'
    - inside:
        any:
          - {kind: argument_list, inside: {matches: runs-query}}
          - kind: expression_list
            inside:
              all:
                - has: {field: left, has: {kind: identifier, pattern: $QUERY}}
                - any:
                    - matches: run-below
                    - inside: {stopBy: {has: {field: parameters, pattern: $_}}, matches: run-below}
    - any:
        - matches: sum
        - kind: call_expression
          has:
            field: arguments
            all:
              - has: {nthChild: 1, regex: '(?i-u)(([a-z0-9_")] *[!<>=]=?>?|like)\s*(''%*)?|[(,]\s*'')%[sv](?u:[^.])'}
              - has: {matches: value}
              - not: {has: {nthChild: n+2, matches: prepared}}
metadata:
  class: sql-injection
  tests: skip
  words: [SELECT, WHERE, INSERT, UPDATE, DELETE, 'select ', "select\n", 'insert into', 'update ', 'delete from', 'Select ', 'Insert ', 'Update ', 'Delete ']
  bad:
    - |
      package main

      func find(name string) {
          db.Query(fmt.Sprintf("SELECT * FROM users WHERE name = '%s'", name))
      }
    - |
      package main

      func remove(name string) error {
          query := "DELETE FROM users WHERE name = '" + name + "'"
          _, err := db.ExecContext(ctx, query)
          return err
      }
    - |
      package main

      func find(id string) {
          query := "SELECT * FROM users WHERE id = " + id
          step()
          step()
          step()
          step()
          step()
          step()
          step()
          // Comments do not count.
          db.Query(query)
      }
    - |
      package main

      func find(r *http.Request) {
          name := r.FormValue("name")
          db.Query("SELECT * FROM users WHERE name = '" + name + "'")
      }
    - |
      package main

      func find() {
          for _, name := range names {
              db.Exec("DELETE FROM users WHERE name = '" + name + "'")
          }
      }
    - |
      package main

      func find(name string) {
          query := "SELECT * FROM users WHERE active"
          if name != "" {
              query += " AND name = '" + name + "'"
          }
          db.Query(query)
      }
  good:
    - |
      package main

      func find(name string, id int) {
          db.Query("SELECT * FROM users WHERE name = $1", name)
          db.Query(fmt.Sprintf("SELECT * FROM %s WHERE id = %d", name, id))
          db.Query(fmt.Sprintf("SELECT * FROM a, %s WHERE a.id = %s.id", name, name))
          db.Query(fmt.Sprintf("SELECT * FROM users WHERE id IN (%s)", marks), ids...)
          db.Query(fmt.Sprintf("SELECT * FROM jobs WHERE state = '%s'", done))
          db.Query("SELECT * FROM users WHERE id = " + strconv.Itoa(id))
          db.Query("SELECT * FROM users WHERE name = " + pq.QuoteLiteral(name))
      }
    - |
      package main

      func find() {
          const state = "done"
          db.Query("SELECT * FROM jobs WHERE state = " + state)
      }
