id: php-unsafe-deserialization
language: php
severity: error
message: Data from the request is given to `unserialize`
note: >-
  It creates whichever objects the data names, and their destructors can write files or run
  commands. Use `json_decode`, or pass `['allowed_classes' => false]`.
utils:
  function: {any: [{kind: function_definition}, {kind: method_declaration}, {kind: program}]}
  request: {regex: '\$_(GET|POST|REQUEST|COOKIE)\[|php://input|\$request->(input|get|query|cookie|getContent)\(', not: {regex: decrypt}}
rule:
  kind: function_call_expression
  all:
    - has: {field: function, regex: '^\\?unserialize$'}
    - not: {regex: allowed_classes}
    - has:
        field: arguments
        any:
          - matches: request
          - has:
              stopBy: end
              kind: variable_name
              pattern: $V
              inside:
                stopBy: {matches: function}
                matches: function
                has:
                  stopBy: end
                  kind: assignment_expression
                  all: [{has: {field: left, pattern: $V}}, {has: {field: right, matches: request}}]
                # Signed data is the program's own.
                not: {regex: hash_equals}
metadata:
  class: unsafe-deserialization
  tests: skip
  searches: file
  words: [unserialize]
  bad:
    - |
      <?php
      $cart = unserialize($_COOKIE['cart']);
    - |
      <?php
      function import() {
          $body = file_get_contents('php://input');
          return unserialize(base64_decode($body));
      }
  good:
    - |
      <?php
      $cart = unserialize($_COOKIE['cart'], ['allowed_classes' => false]);
      $page = unserialize($cache->get('page'));
