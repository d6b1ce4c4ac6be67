id: php-request-echoed
language: php
severity: error
message: Text from the request is written into the page
note: >-
  A link that carries `<script>` in this value runs it in the visitor's session. Wrap the value in
  `htmlspecialchars`.
utils:
  text:
    any:
      - kind: encapsed_string
      - kind: sequence_expression
      - kind: parenthesized_expression
      - {kind: binary_expression, has: {field: operator, regex: '^(\.|\?\?)$'}}
rule:
  any: [{kind: echo_statement}, {kind: print_intrinsic}]
  all:
    - regex: '\$_'
    # A sum of 100 variables or more is too deep to search.
    - not: {regex: '^([^$]*[$]){100}'}
    - has:
        stopBy: {not: {matches: text}}
        kind: subscript_expression
        regex: '^\$_(GET|POST|REQUEST|COOKIE)\[|^\$_SERVER\[.?(PHP_SELF|QUERY_STRING)'
        pattern: $VALUE
    # A branch that is taken only for a checked value.
    - not:
        inside:
          stopBy: end
          has: {field: condition, regex: 'is_numeric|ctype_|in_array|preg_match', has: {stopBy: end, pattern: $VALUE}}
metadata:
  class: xss
  tests: skip
  words: [$_GET, $_POST, $_REQUEST, $_COOKIE, PHP_SELF, QUERY_STRING]
  bad:
    - |
      <?php
      echo '<h1>Results for ' . $_GET['q'] . '</h1>';
    - |
      <?php
      print "Hello, {$_POST['name']}";
  good:
    - |
      <?php
      echo '<h1>Results for ' . htmlspecialchars($_GET['q']) . '</h1>';
      echo (int) $_GET['page'], $_GET['page'] + 1, $titles[$_GET['page']];
      echo $_GET['sort'] === 'name' ? 'selected' : '';
      if (ctype_digit($_GET['id'])) echo $_GET['id'];
