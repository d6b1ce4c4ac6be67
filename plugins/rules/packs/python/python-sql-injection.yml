id: python-sql-injection
language: python
severity: error
message: A value is pasted into the text of an SQL query
note: >-
  A value that holds a quote or SQL of its own changes what the query does.
  Write a placeholder in the query and pass the value separately, as in
  `execute("... WHERE name = ?", (name,))`.
# Only places where a placeholder could stand count: after a comparison or an opening quote.
# Table names, column lists and joined placeholders have to be pasted, so they are left alone.
utils:
  prepared:
    regex: '(?i-u)placeholder|quot|escap|replace\("''"|literal|param[a-z_]*\(|bind|sql|(^|[._])(ph?|param|marker|table|table_name|column|col|alias|expr|subquery)$'
  fixed:
    any:
      - kind: integer
      - kind: float
      - kind: string
        not: {has: {kind: interpolation}}
      - regex: '^([A-Za-z_.]+\.)?_?[A-Z][A-Z0-9_]+(\.value)?$|^(str\()?(int|float|len)\('
      - matches: prepared
  value:
    all:
      # What wraps a harmless value is harmless. This comes before `$V` is bound.
      - not: {kind: call, regex: '^str\([a-z_]+\)$', has: {field: arguments, not: {has: {kind: identifier, matches: value}}}}
      - not: {kind: keyword_argument, has: {field: value, not: {matches: value}}}
      - not: {kind: binary_operator, regex: '^[a-z_]+ *[-+*] *[0-9]+$', has: {field: left, not: {matches: value}}}
      - pattern: $V
      - not: {kind: comment}
      - not: {matches: fixed}
      - not:
          inside:
            stopBy: end
            any:
              - kind: function_definition
                has:
                  field: parameters
                  has:
                    all:
                      - has: {field: type, regex: '^(int|float|bool)$'}
                      - has: {nthChild: 1, pattern: $V}
              - matches: set-above
              - {kind: for_statement, matches: loops-over-fixed}
              - any: [{kind: list_comprehension}, {kind: generator_expression}]
                has: {kind: for_in_clause, matches: loops-over-fixed}
  literals:
    any: [{kind: tuple}, {kind: list}, {kind: set}, {kind: expression_list}]
    not:
      has:
        not: {any: [{regex: '^([\[\](){},]|-[0-9.]+|True|False|None)$'}, {kind: comment}, {matches: fixed}, {matches: literals}]}
  # The value is the variable of a loop over numbers or literals, and the loop does not change it.
  loops-over-fixed:
    all:
      - any:
          - all:
              - has: {field: right, any: [{matches: literals}, {kind: call, regex: '^(reversed\()?range\('}]}
              - has: {field: left, any: [{pattern: $V}, {kind: pattern_list, has: {pattern: $V}}]}
          - all:
              - has: {field: right, kind: call, regex: '^enumerate\('}
              - has: {field: left, kind: pattern_list, has: {nthChild: 1, pattern: $V}}
      - not:
          has:
            field: body
            has:
              stopBy: end
              any: [{matches: changes-value}, {kind: for_statement, has: {field: left, pattern: $V}}]
  sets-value:
    kind: expression_statement
    has:
      kind: assignment
      all:
        - has: {field: left, pattern: $V}
        - has: {field: right, matches: fixed}
  changes-value:
    kind: expression_statement
    has:
      all:
        - has: {field: left, pattern: $V}
        - has: {field: right, not: {matches: fixed}}
  f-string:
    kind: string
    has:
      kind: interpolation
      all:
        - follows: {regex: '(?i-u)([a-z0-9_")] *[!<>=]=?>?|like)\s*(\\?''%?)?$|[(,]\s*\\?''$'}
        - not: {precedes: {regex: '^\.[a-z"]'}}
        - has: {field: expression, matches: value}
  sum:
    kind: binary_operator
    any:
      - all:
          - has: {field: left, regex: '(?i-u)(([a-z0-9_")] *[!<>=]=?>?|like)\s*(\\?''%?)?|[(,]\s*\\?'')("|''|""")$'}
          - has: {field: right, matches: value}
      - has: {any: [{matches: sum}, {matches: f-string}]}
  template:
    regex: '(?i-u)(([a-z0-9_")] *[!<>=]=?>?|like)\s*(\\?''%*)?|[(,]\s*\\?'')(%(\([a-z_]+\))?s|\{[a-z0-9_]*\})'
  values:
    has: {matches: value, nthChild: n}
    not: {has: {matches: prepared}}
  runs-query:
    kind: call
    has: {field: function, regex: '(^|\.)(execute|executemany|executescript|exec_driver_sql|read_sql|read_sql_query|fetch|fetchrow|fetchval|raw|text)$'}
  code: {not: {kind: comment}}
  # One of the last 8 statements sets the value, and none after it changes the value.
  set-above: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {all: [{not: {matches: changes-value}}, {matches: set-above-7}]}]}]}}
  set-above-7: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {all: [{not: {matches: changes-value}}, {matches: set-above-6}]}]}]}}
  set-above-6: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {all: [{not: {matches: changes-value}}, {matches: set-above-5}]}]}]}}
  set-above-5: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {all: [{not: {matches: changes-value}}, {matches: set-above-4}]}]}]}}
  set-above-4: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {all: [{not: {matches: changes-value}}, {matches: set-above-3}]}]}]}}
  set-above-3: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {all: [{not: {matches: changes-value}}, {matches: set-above-2}]}]}]}}
  set-above-2: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {all: [{not: {matches: changes-value}}, {matches: set-above-1}]}]}]}}
  set-above-1: {follows: {stopBy: {matches: code}, all: [{matches: code}, {matches: sets-value}]}}
  # Finding a node's parent costs its depth, so long sums are set aside before any `inside`.
  short-sum:
    kind: binary_operator
    all:
      - has: {field: operator, regex: '^[+%]$'}
      - not: {regex: '^([^+%]*[+%]){100}'}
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
    - any:
        - {kind: string, has: {kind: interpolation}}
        - kind: concatenated_string
        - matches: short-sum
        - {kind: call, has: {field: function, kind: attribute, has: {field: attribute, pattern: format}}}
    - regex: '(?i-u)^[(\s]*[fr]*["'']+[\s\\]*(select|insert|update|delete|with|where|and|or)\s'
    - inside:
        stopBy: {not: {kind: parenthesized_expression}}
        any:
          - {kind: argument_list, inside: {matches: runs-query}}
          - any: [{kind: assignment}, {kind: augmented_assignment}]
            all:
              - has: {field: left, pattern: $QUERY}
              - inside: {stopBy: {kind: function_definition}, matches: run-below}
    - any:
        - matches: f-string
        - {kind: concatenated_string, has: {matches: f-string}}
        - matches: sum
        - kind: binary_operator
          all:
            - has: {field: operator, regex: '%'}
            - has: {field: left, matches: template}
            - has:
                field: right
                any:
                  - {kind: tuple, matches: values}
                  - all: [{not: {kind: tuple}}, {matches: value}]
        - kind: call
          all:
            - has: {field: function, matches: template}
            - has: {field: arguments, matches: values}
metadata:
  class: sql-injection
  tests: skip
  words: [SELECT, WHERE, INSERT, UPDATE, DELETE, 'select ', "select\n", 'insert into', 'update ', 'delete from', 'Select ', 'Insert ', 'Update ', 'Delete ']
  bad:
    - |
      db.execute(f"SELECT * FROM users WHERE name = '{name}'")
    - |
      db.execute("SELECT * FROM users WHERE name = '%s'" % name)
    - |
      db.execute("SELECT * FROM users WHERE name = '" + name + "'")
    - |
      db.execute("SELECT * FROM users WHERE name = '{}'".format(name))
    - |
      db.execute("INSERT INTO users VALUES ('%s', '%s')" % (name, email))
    - |
      def find(db, user_id):
          query = (
              "SELECT * FROM users "
              f"WHERE id = {user_id}"
          )
          return db.execute(query).fetchone()
    - |
      db.execute(f"""
          SELECT * FROM {TABLE} WHERE title LIKE '%{term}%'
      """)
    - |
      query = f"SELECT * FROM users WHERE id = {key}"
      step()
      step()
      step()
      step()
      step()
      step()
      step()
      # Comments do not count.
      db.execute(query)
    - |
      key = 1
      key = request.args["id"]
      db.execute(f"SELECT * FROM users WHERE id = {key}")
    - |
      query = "SELECT * FROM users WHERE active"
      if name:
          query += f" AND name = '{name}'"
      db.execute(query)
    - |
      for state in ("new", wanted):
          cur.execute(f"SELECT * FROM jobs WHERE state = '{state}'")
    - |
      for key in ("a", "b"):
          key = request.args[key]
          cur.execute(f"SELECT * FROM jobs WHERE state = '{key}'")
    - |
      cur.execute("SELECT * FROM jobs WHERE id = " + str(key))
    - |
      cur.execute("SELECT * FROM jobs WHERE id = {key}".format(key=key))
  good:
    - |
      db.execute("SELECT * FROM users WHERE name = ?", (name,))
      db.execute("SELECT * FROM users WHERE name = %s", (name,))
    - |
      marks = ", ".join("?" for _ in ids)
      db.execute(f"SELECT * FROM users WHERE id IN ({marks})", ids)
      db.execute("SELECT * FROM users WHERE id IN (%s)" % ",".join("?" * len(ids)), ids)
    - |
      db.execute(f'SELECT * FROM "{table}" WHERE {quote(column)} = ?', (value,))
      db.execute(f"SELECT * FROM a, {other} WHERE a.id = {other}.id")
      db.execute("SELECT * FROM %s WHERE id = %%s" % table, (key,))
      db.execute("SELECT * FROM %s WHERE id = %s" % (name, placeholder), (key,))
    - |
      db.execute(f"SELECT * FROM jobs WHERE state = '{DONE}' AND age > {int(days)}")
      db.execute("SELECT * FROM jobs WHERE state = '{s}'".format(s=DONE))
      db.execute("SELECT * FROM jobs WHERE state = 'done'" + order)
    - |
      def find(db, user_id: int, text):
          age = int(text)
          db.execute(f"SELECT * FROM users WHERE id = {user_id} AND age > {age}")
    - |
      db.execute(f"PRAGMA user_version = {version}")
      log.debug(f"SELECT * FROM users WHERE name = '{name}'")
    - |
      query = f"SELECT * FROM users WHERE id = {key}"
      step()
      step()
      step()
      step()
      step()
      step()
      step()
      step()
      db.execute(query)  # Out of reach.
    - |
      for s in ("a", "b"):
          cur.execute(f"SELECT * FROM jobs WHERE state = '{s}'")
      for n in range(3):
          cur.execute("SELECT * FROM jobs WHERE tries = %s" % n)
      for rank, state in [(1, "new"), (2, "done")]:
          cur.execute(f"UPDATE jobs SET rank = {rank} WHERE state = '{state}'")
    - |
      for n in range(3):
          cur.execute("SELECT * FROM jobs WHERE tries = {n}".format(n=n))
          cur.execute("SELECT * FROM jobs WHERE tries = " + str(n))
          cur.execute(f"SELECT * FROM jobs WHERE tries = {n + 1}")
