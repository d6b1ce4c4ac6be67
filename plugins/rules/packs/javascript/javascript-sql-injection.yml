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
  fixed:
    any:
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
              - follows:
                  stopBy: end
                  kind: lexical_declaration
                  regex: ^const
                  has:
                    all:
                      - has: {field: name, pattern: $V}
                      - has: {field: value, matches: fixed}
  built:
    any:
      - kind: template_string
        has:
          kind: template_substitution
          all:
            - follows: {regex: '(?i-u)([a-z0-9_")] *[!<>=]=?>?|like)\s*(''%?)?$|[(,]\s*''$'}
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
rule:
  all:
    - any: [{kind: template_string}, {kind: binary_expression}]
    - regex: '(?i-u)^["''`]\s*(select|insert|update|delete|with)\s'
    - matches: built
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
              - inside:
                  precedes:
                    stopBy: end
                    has:
                      stopBy: end
                      matches: runs-query
                      has: {field: arguments, has: {nthChild: 1, pattern: $QUERY}}
metadata:
  class: sql-injection
  tests: skip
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
  good:
    - |
      db.query('SELECT * FROM users WHERE name = $1', [name]);
      db.query(sql`SELECT * FROM users WHERE name = ${name}`);
      prisma.$queryRaw`SELECT * FROM users WHERE name = ${name}`;
    - |
      db.query(`SELECT * FROM "${name}" WHERE id IN (${ids.map(() => '?').join(',')})`, ids);
      db.query('DELETE FROM events WHERE time < ' + sqlCutoff, [hours]);
      db.query(`UPDATE users SET ${field} = $${index} WHERE state = '${ACTIVE}'`, values);
    - |
      const id = Number(text);
      db.query(`SELECT * FROM users WHERE id = ${id} AND name = ${db.escape(name)}`);
