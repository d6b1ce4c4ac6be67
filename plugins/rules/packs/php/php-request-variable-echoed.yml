id: php-request-variable-echoed
language: php
severity: warning
message: A variable that holds text from the request is written into the page
note: >-
  A link that carries `<script>` in this value runs it in the visitor's session. Wrap the variable
  in `htmlspecialchars`.
utils:
  function:
    any: [{kind: function_definition}, {kind: method_declaration}, {kind: anonymous_function}, {kind: program}]
  text:
    any:
      - kind: encapsed_string
      - kind: sequence_expression
      - kind: parenthesized_expression
      - {kind: binary_expression, has: {field: operator, regex: '^(\.|\?\?)$'}}
  request:
    regex: '^(trim\(\s*)?\$_(GET|POST|REQUEST|COOKIE)(\[[^\]]*\])+( \?\? [^ ]+)?\s*\)?$|^isset\([^)]*\) \? \$_(GET|POST|REQUEST|COOKIE)(\[[^\]]*\])+ : [^ ]+$'
  sets: {kind: assignment_expression, has: {field: left, pattern: $V}}
  cleans-or-checks:
    any:
      - matches: sets
        has: {field: right, not: {any: [{matches: request}, {kind: string}]}}
      - kind: function_call_expression
        all:
          - has: {field: function, regex: '^\\?(is_numeric|ctype_|in_array|array_key_exists|preg_match|filter_var|settype)|(?i-u:valid)'}
          - has: {field: arguments, has: {has: {pattern: $V}}}
rule:
  any: [{kind: echo_statement}, {kind: print_intrinsic}]
  all:
    # `php-request-echoed` has the direct case. A sum of 100 variables or more is too deep to search.
    - not: {regex: '\$_(GET|POST|REQUEST|COOKIE)|^([^$]*[$]){100}'}
    - has:
        stopBy: {not: {matches: text}}
        all:
          - {kind: variable_name, pattern: $V}
          - inside:
              stopBy: {matches: function}
              not: {matches: function}
              follows: {stopBy: end, kind: expression_statement, has: {matches: sets, has: {field: right, matches: request}}}
          - not:
              inside:
                stopBy: {matches: function}
                matches: function
                has: {stopBy: end, matches: cleans-or-checks}
metadata:
  class: xss
  tests: skip
  searches: file
  words: [$_GET, $_POST, $_REQUEST, $_COOKIE]
  bad:
    - |
      <?php
      $name = $_GET['name'];
      echo "<h1>$name</h1>";
    - |
      <?php
      function greet($title) {
          $name = $_POST['name'] ?? '';
          if ($name) print $title . ' ' . $name;
      }
  good:
    - |
      <?php
      $name = $_GET['name'];
      echo '<h1>' . htmlspecialchars($name) . '</h1>';
    - |
      <?php
      $name = $_GET['name'];
      $name = htmlspecialchars($name);
      $id = $_GET['id'];
      if (!ctype_digit($id)) exit;
      $page = (int) $_GET['page'];
      echo "<h1>$name $id $page</h1>";
      $title = $_GET['title'];
      function heading($title) { echo $title; }
