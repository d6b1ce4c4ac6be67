id: php-code-injection
language: php
severity: error
message: The request chooses which code runs
note: >-
  Whoever sends the request can run code of their own, or any file that the server can read. Look
  the value up in a fixed array of the choices that you allow.
utils:
  text: {any: [{kind: encapsed_string}, {kind: binary_expression}, {kind: parenthesized_expression}, {kind: arguments}, {kind: argument}]}
  function: {any: [{kind: function_definition}, {kind: method_declaration}, {kind: program}]}
rule:
  all:
    - any:
        - kind: include_expression
        - kind: include_once_expression
        - kind: require_expression
        - kind: require_once_expression
        - {kind: function_call_expression, has: {field: function, regex: ^eval$}}
    - has: {stopBy: {not: {matches: text}}, kind: subscript_expression, regex: '^\$_(GET|POST|REQUEST|COOKIE)\['}
    # The code checks the value first.
    - not:
        inside:
          stopBy: {matches: function}
          matches: function
          regex: '(in_array|array_key_exists|preg_match|ctype_[a-z]+|switch) ?\([^;]*\$_|\[\$_'
metadata:
  class: code-injection
  tests: skip
  words: [$_GET, $_POST, $_REQUEST, $_COOKIE]
  bad:
    - |
      <?php
      include 'pages/' . $_GET['page'] . '.php';
    - |
      <?php
      eval("return {$_POST['formula']};");
  good:
    - |
      <?php
      include PAGES[$_GET['page']];
    - |
      <?php
      if (in_array($_GET['page'], PAGES, true)) require "pages/{$_GET['page']}.php";
