id: java-sql-injection
language: java
severity: error
message: A value is pasted into the text of an SQL query
note: >-
  A value that holds a quote or SQL of its own changes what the query does. Write a `?` in the
  query, and pass the value with `PreparedStatement.setString` or your library's parameters.
# Only places where a placeholder could stand count: after a comparison or an opening quote.
utils:
  function: {any: [{kind: method_declaration}, {kind: constructor_declaration}]}
  prepared: {regex: '(?i-u)quot|escap|saniti|placeholder|literal|table|column|sql|expr|replace'}
  # A `String` parameter, a local one that is not a literal, or part of a request.
  text:
    not: {matches: prepared}
    any:
      - {kind: method_invocation, has: {field: name, regex: '^get(Parameter|Header)$'}}
      - kind: identifier
        pattern: $V
        inside:
          stopBy: {matches: function}
          matches: function
          has:
            stopBy: end
            any:
              - {kind: formal_parameter, has: {field: name, pattern: $V}}
              - kind: local_variable_declaration
                has:
                  all:
                    - has: {field: name, pattern: $V}
                    - has: {field: value, kind: method_invocation, not: {matches: prepared}}
            has: {field: type, regex: ^String$}
  getter:
    kind: method_invocation
    regex: '^[a-z]'
    has: {field: name, regex: '^get[A-Za-z]*(Name|name|mail|word|Title|Text|Token)$'}
    not: {matches: prepared}
  pasted:
    any:
      - kind: binary_expression
        any:
          - all:
              - has: {field: left, regex: '(?i-u)(([<>=]|like)\s*(''%?)?|[(,]\s*'')"$'}
              - has: {field: right, matches: text}
          - all:
              - has: {field: left, regex: '[ =(,]''%?"$'}
              - has: {field: right, matches: getter}
      - kind: method_invocation
        all:
          - has: {field: name, regex: '^format(ted)?$'}
          - regex: '(?i-u)([=(,]|like)\s*''%*%s'
          - has: {field: arguments, has: {any: [{matches: getter}, {matches: text}]}, not: {has: {matches: prepared, nthChild: n+2}}}
  built:
    regex: '(?i-u)^([a-z]+ \+ |String\.format\(\s*)?"+\s*(select|insert|update|delete|with|from|where|and|or)\s'
    all:
      # Finding a node's parent costs its depth, so long sums are set aside.
      - not: {regex: '^([^+]*[+]){100}'}
      - any: [{matches: pasted}, {has: {stopBy: end, matches: pasted}}]
  runs-query:
    kind: method_invocation
    has: {field: name, regex: '^(execute(Query|Update)?|prepare(Statement|Call)|addBatch|create(Native|SQL)?Query|query(For[A-Za-z]+)?|update|rawQuery|execSQL)$'}
rule:
  any:
    - kind: argument_list
      all:
        - has: {matches: built}
        - inside: {matches: runs-query}
    - all:
        - any:
            - {kind: variable_declarator, all: [{has: {field: value, matches: built}}, {has: {field: name, pattern: $QUERY}}]}
            - {kind: assignment_expression, all: [{has: {field: right, matches: built}}, {has: {field: left, pattern: $QUERY}}]}
        - inside:
            stopBy: {matches: function}
            matches: function
            has: {stopBy: end, matches: runs-query, has: {field: arguments, has: {pattern: $QUERY}}}
metadata:
  class: sql-injection
  tests: skip
  words: [execute, prepareStatement, prepareCall, addBatch, Query, query, update, execSQL]
  bad:
    - |
      class Users {
        void find(String name) { statement.executeQuery("SELECT * FROM users WHERE name = '" + name + "'"); }
      }
    - |
      class Users {
        void find(HttpServletRequest request) {
          String id = request.getParameter("id");
          String sql = "SELECT * FROM users WHERE active";
          if (id != null) sql += " AND id = " + id;
          try (PreparedStatement query = connection.prepareStatement(sql)) { show(query); }
        }
      }
    - |
      class Users {
        void remove(User user) {
          String sql = String.format("DELETE FROM users WHERE email = '%s'", user.getEmail());
          jdbc.update(sql);
        }
      }
  good:
    - |
      class Users {
        void find(String name, String table, long id) {
          String state = "active";
          jdbc.query("SELECT * FROM users WHERE name = ?", mapper, name);
          jdbc.query("SELECT * FROM " + table + " WHERE id = " + id, mapper);
          jdbc.query("SELECT * FROM users WHERE state = '" + state + "' AND kind = '" + KIND + "'", mapper);
          jdbc.query("SELECT * FROM users WHERE name = '" + escape(name) + "'", mapper);
          jdbc.query("SELECT * FROM users WHERE role = '" + ADMIN.getName() + "'", mapper);
          log.info("update failed for name = " + name);
        }
      }
