id: php-debug-dump
language: php
severity: warning
message: A debugging dump is left in
note: >-
  It prints the program's data into the response, and `dd` also ends the request. Remove it, or
  write to the log.
rule:
  kind: expression_statement
  all:
    - has: {kind: function_call_expression, has: {field: function, regex: '^\\?(var_dump|dd|xdebug_break)$'}}
    # Behind a setting, in a function named for it, or with its output captured, it is a feature.
    - not:
        inside:
          stopBy: end
          any:
            - has: {field: condition, regex: '(?i-u)debug|verbose'}
            - any: [{kind: function_definition}, {kind: method_declaration}]
              all: [{any: [{has: {field: name, regex: '(?i-u)debug|dump|^dd'}}, {regex: ob_start}]}]
metadata:
  class: debug-leftover
  tests: skip
  words: [var_dump, dd(, xdebug_break]
  bad:
    - |
      <?php
      function total(array $items) {
          dd($items);
          return array_sum($items);
      }
  good:
    - |
      <?php
      if ($debug) var_dump($items);
      function describe($value) {
          ob_start();
          var_dump($value);
          return ob_get_clean();
      }
