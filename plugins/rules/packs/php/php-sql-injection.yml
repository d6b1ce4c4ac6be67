id: php-sql-injection
language: php
severity: error
message: A value is pasted into the text of an SQL query
note: >-
  A value that holds a quote or SQL of its own changes what the query does. Write a `?` in the
  query and pass the value separately, as in `$pdo->prepare($sql)->execute([$name])`.
utils:
  function: {any: [{kind: function_definition}, {kind: method_declaration}, {kind: program}]}
  request: {regex: '^(\$_(GET|POST|REQUEST|COOKIE)\[[^\]]*\]|\$request->(input|get|query)\([^)]*\))( \?\? [^ ]+)?$'}
  prepared: {regex: '(?i-u)quot|esc|saniti|slashes|\(int\)|intval|is_numeric|ctype_|in_array|preg_|filter_var'}
  sets: {kind: assignment_expression, has: {field: left, pattern: $V}}
  set-from-request:
    inside:
      stopBy: {matches: function}
      all:
        - matches: function
        - regex: '\$_[A-Z]|\$request'
        - has: {stopBy: end, matches: sets, has: {field: right, matches: request}}
  parameter:
    all:
      - any: [{follows: {matches: slot}}, {follows: {regex: '^[.{]$', follows: {matches: slot}}}]
      - not: {regex: '(?i-u)table|column|prefix|sql|expr|quot|escap'}
      - inside:
          stopBy: {matches: function}
          all:
            - has: {field: parameters, has: {has: {field: name, pattern: $V}, not: {regex: '^\??(int|float|bool) '}}}
            - not: {has: {stopBy: end, matches: sets}}
  value:
    all:
      - any:
          - {any: [{kind: subscript_expression}, {kind: member_call_expression}], matches: request}
          - {kind: variable_name, pattern: $V, any: [{matches: parameter}, {matches: set-from-request}]}
      - pattern: $V
      # The function cleans or checks it somewhere.
      - not:
          inside:
            stopBy: {matches: function}
            matches: function
            has: {stopBy: end, kind: argument, all: [{has: {pattern: $V}}, {inside: {inside: {matches: prepared}}}]}
  # Where a placeholder could stand: after a comparison or an opening quote.
  slot: {regex: '(?i-u)(([<>=]|like)\s*(''%?)?|[(,]\s*'')"?$'}
  text: {any: [{kind: encapsed_string}, {kind: binary_expression}, {kind: heredoc}, {kind: heredoc_body}]}
  built:
    matches: text
    regex: '(?i-u)^(<<<"?\w+"?|["''])\s*((select|insert|update|delete|replace|where|and|or|order)\s|[\w.]+ *(=|like))'
    # A sum of 100 variables or more is too deep to search.
    not: {regex: '^([^$]*[$]){100}'}
    has: {stopBy: {not: {matches: text}}, matches: value}
  runs-query:
    any:
      - {kind: function_call_expression, has: {field: function, regex: '^\\?(mysqli?|pg)_(query|prepare)$'}}
      - any: [{kind: member_call_expression}, {kind: scoped_call_expression}]
        has: {field: name, regex: '^(query|exec|prepare|execute(Query|Statement)|createQuery|select|statement|raw|[a-zA-Z]+Raw|get_(results|row|var|col))$'}
rule:
  any:
    - kind: argument
      all:
        - has: {matches: built}
        - inside: {inside: {matches: runs-query}}
    - any: [{kind: assignment_expression}, {kind: augmented_assignment_expression}]
      all:
        - has: {field: right, matches: built}
        - has: {field: left, pattern: $QUERY}
        - inside:
            stopBy: {matches: function}
            matches: function
            has: {stopBy: end, matches: runs-query, has: {field: arguments, has: {has: {pattern: $QUERY}}}}
metadata:
  class: sql-injection
  tests: skip
  searches: file
  words: [query(, Query(, exec(, prepare(, executeStatement(, select(, statement(, raw(, Raw(, '>get_']
  bad:
    - |
      <?php
      $db->query("SELECT * FROM users WHERE id = " . $_GET['id']);
    - |
      <?php
      $id = $_POST['id'];
      $sql = "DELETE FROM users WHERE id = $id";
      mysqli_query($link, $sql);
    - |
      <?php
      function find(PDO $db, string $name) {
          return $db->query("SELECT * FROM users WHERE name = '{$name}'");
      }
    - |
      <?php
      function find($name) {
          return User::whereRaw("name = '" . $name . "'");
      }
  good:
    - |
      <?php
      function find(PDO $db, string $name, string $table, int $id) {
          $db->prepare("SELECT * FROM $table WHERE name = ?")->execute([$_GET['name']]);
          $db->query("SELECT * FROM users WHERE id = '$id' LIMIT " . (int) $_GET['limit']);
          $db->query("SELECT * FROM users WHERE name = " . $db->quote($_GET['name']));
          $name = $db->real_escape_string($name);
          $db->query("SELECT * FROM users WHERE name = '$name'");
      }
    - |
      <?php
      $id = $_GET['id'];
      if (is_numeric($id)) $db->query("SELECT * FROM users WHERE id = $id");
