id: javascript-sql-injection
language: javascript
severity: error
message: A value is pasted into the text of an SQL query
note: >-
  A value that holds a quote or SQL of its own changes what the query does.
  Write a placeholder in the query and pass the value separately, as in
  `query("... WHERE name = $1", [name])`.
# Only places where a placeholder could stand count: after a comparison or an opening quote.
# Table names, column lists and joined placeholders have to be pasted, so they are left alone.
utils:
  # PostgreSQL's `$1`, with a number that is worked out.
  placeholder:
    any:
      - {kind: template_string, regex: '^`\$\$\{[^}]*\}(::[A-Za-z0-9_\[\]]+)?`$'}
      - {kind: binary_expression, has: {field: left, regex: '^["''`]\$["''`]$'}}
      - {kind: parenthesized_expression, has: {matches: placeholder}}
  fixed:
    any:
      - matches: placeholder
      - kind: number
      - kind: string
      - regex: '^([A-Za-z_.]+\.)?[A-Z][A-Z0-9_]+$|^[A-Z][A-Za-z]+\.[A-Z][A-Za-z]+$|^(Number|parseInt|parseFloat|Math\.[a-z]+|Date\.now)\(|\.length$'
      - regex: '(?i-u)placeholder|quot|escap|replace(all)?\([/"]''|literal|param[a-z]*\(|bind|sql|(table|tablename|column|alias|expr|subquery)$'
      - kind: ternary_expression
        all:
          - has: {field: consequence, matches: fixed}
          - has: {field: alternative, matches: fixed}
  value:
    all:
      - pattern: $V
      - not: {matches: fixed}
      - not:
          inside:
            stopBy: end
            any:
              - has:
                  field: parameters
                  has: {regex: ': *(number|boolean)$', has: {nthChild: 1, pattern: $V}}
              - matches: set-above
  built:
    any:
      - kind: template_string
        has:
          kind: template_substitution
          all:
            - follows: {regex: '(?i-u)([a-z0-9_")] *[!<>=]=?>?|like)\s*(''%?)?$|[(,]\s*''$'}
            - not: {precedes: {regex: '^\.[a-z"]'}}
            - has: {nthChild: 1, matches: value}
      - kind: binary_expression
        any:
          - all:
              - has: {field: left, regex: '(?i-u)(([a-z0-9_")] *[!<>=]=?>?|like)\s*(\\?''%?)?|[(,]\s*\\?'')["''`]$'}
              - has: {field: right, matches: value}
          - has: {matches: built}
  runs-query:
    kind: call_expression
    has: {field: function, regex: '(^|\.)(query|execute|exec|prepare|raw|run|all|get|unsafe|\$(query|execute)RawUnsafe)$'}
  sets-value:
    kind: lexical_declaration
    any:
      - regex: ^const
        has: {all: [{has: {field: name, pattern: $V}}, {has: {field: value, matches: fixed}}]}
      - has: {all: [{has: {field: name, pattern: $V}}, {has: {field: value, matches: placeholder}}]}
  code: {not: {kind: comment}}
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
  passes-query:
    has:
      stopBy: end
      matches: runs-query
      has: {field: arguments, has: {all: [{pattern: $QUERY}, {nthChild: 1}]}}
  # One of the next 8 statements runs the query.
  run-below: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-query}, {matches: run-below-7}]}]}}
  run-below-7: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-query}, {matches: run-below-6}]}]}}
  run-below-6: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-query}, {matches: run-below-5}]}]}}
  run-below-5: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-query}, {matches: run-below-4}]}]}}
  run-below-4: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-query}, {matches: run-below-3}]}]}}
  run-below-3: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-query}, {matches: run-below-2}]}]}}
  run-below-2: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-query}, {matches: run-below-1}]}]}}
  run-below-1: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {matches: passes-query}]}}
rule:
  all:
    - any: [{kind: template_string}, {matches: short-sum}]
    - regex: '(?i-u)^["''`]\s*(select|insert|update|delete|with|where|and|or)\s'
    # A tagged template has no `arguments` node around it, and its tag binds the values.
    - inside:
        any:
          - kind: arguments
            inside:
              any:
                - matches: runs-query
                # The TypeScript grammar puts the `await` of `await db.query<T>()` in the callee.
                - {kind: call_expression, has: {field: function, kind: await_expression, regex: 'query$'}}
          - kind: variable_declarator
            all:
              - has: {field: name, pattern: $QUERY}
              - inside: {matches: run-below}
          - any: [{kind: assignment_expression}, {kind: augmented_assignment_expression}]
            all:
              - has: {field: left, pattern: $QUERY}
              - inside: {stopBy: {has: {field: parameters, pattern: $_}}, matches: run-below}
    - matches: built
metadata:
  class: sql-injection
  tests: skip
  words: [SELECT, WHERE, INSERT, UPDATE, DELETE, 'select ', "select\n", 'insert into', 'update ', 'delete from', 'Select ', 'Insert ', 'Update ', 'Delete ']
  bad:
    - |
      db.query(`SELECT * FROM users WHERE name = '${name}'`);
    - |
      db.query("SELECT * FROM users WHERE name = '" + name + "'");
    - |
      async function find(req) {
        const query = `SELECT * FROM users WHERE id = ${req.params.id}`;
        return await pool.execute(query);
      }
    - |
      const query = "SELECT * FROM users WHERE id = " + id + " LIMIT 1";
      step();
      step();
      step();
      step();
      step();
      step();
      step();
      // Comments do not count.
      db.query(query);
    - |
      let query = 'SELECT * FROM users WHERE active';
      if (name) query += ` AND name = '${name}'`;
      db.query(query);
    - |
      const test = `$${params.length} OR name = '${name}'`;
      db.query(`SELECT * FROM users WHERE id = ${test}`, params);
  good:
    - |
      db.query('SELECT * FROM users WHERE name = $1', [name]);
      db.query(sql`SELECT * FROM users WHERE name = ${name}`);
      prisma.$queryRaw`SELECT * FROM users WHERE name = ${name}`;
    - |
      db.query(`SELECT * FROM "${name}" WHERE id IN (${ids.map(() => '?').join(',')})`, ids);
      db.query(`SELECT * FROM a, ${other} WHERE a.id = ${other}.id`);
      db.query('DELETE FROM events WHERE time < ' + sqlCutoff, [hours]);
      db.query(`UPDATE users SET ${field} = $${index} WHERE state = '${ACTIVE}'`, values);
    - |
      const id = Number(text);
      db.query(`SELECT * FROM users WHERE id = ${id} AND name = ${db.escape(name)}`);
    - |
      const p = `$${params.length}`;
      db.query(`SELECT * FROM users WHERE id = ${p}`, params);
    - |
      let next = "$" + (n + 1);
      db.query("SELECT * FROM users WHERE id = " + next, params);
      db.query(`SELECT * FROM users WHERE id = ${"$" + (n + 1)}`, params);
      db.query("SELECT * FROM users WHERE id = " + ("$" + (n + 1)), params);
      db.query("SELECT * FROM users WHERE id = " + "$" + (n + 1), params);
