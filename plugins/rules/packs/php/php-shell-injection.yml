id: php-shell-injection
language: php
severity: error
message: Text from the request is pasted into a shell command
note: >-
  The shell reads spaces, quotes, `;` and `$(...)` in the text as its own syntax, so whoever sends
  the request can run any command. Wrap the value in `escapeshellarg`, or give `proc_open` an array.
utils:
  function: {any: [{kind: function_definition}, {kind: method_declaration}, {kind: program}]}
  text: {any: [{kind: encapsed_string}, {kind: binary_expression}]}
  request:
    regex: '^(\$_(GET|POST|REQUEST|COOKIE|FILES)(\[[^\]]*\])+|\$request->(input|get|query)\([^)]*\))( \?\? [^ ]+)?$'
    not: {regex: tmp_name}
  sets: {kind: assignment_expression, has: {field: left, pattern: $V}}
  # Part of the request, or a variable that is set from it and is never cleaned or checked.
  value:
    any:
      - matches: request
      - kind: variable_name
        pattern: $V
        inside:
          stopBy: {matches: function}
          all:
            - matches: function
            - regex: '\$_[A-Z]|\$request'
            - not: {regex: 'is_numeric|ctype_|in_array|preg_|filter_var'}
            - has: {stopBy: end, matches: sets, has: {field: right, matches: request}}
            - not: {has: {stopBy: end, matches: sets, has: {field: right, regex: '^\\?(escapeshell|intval|\(int\))'}}}
  built:
    any:
      - matches: value
      - matches: text
        # A sum of 100 variables or more is too deep to search.
        not: {regex: '^([^$]*[$]){100}'}
        has: {stopBy: {not: {matches: text}}, matches: value}
  built-earlier:
    kind: variable_name
    pattern: $COMMAND
    inside:
      stopBy: {matches: function}
      matches: function
      has:
        stopBy: end
        all:
          - any: [{kind: assignment_expression}, {kind: augmented_assignment_expression}]
          - has: {field: left, pattern: $COMMAND}
          - has: {field: right, matches: built}
rule:
  any:
    - {kind: shell_command_expression, has: {matches: value}}
    - kind: function_call_expression
      all:
        - has: {field: function, regex: '^\\?(exec|shell_exec|system|passthru|popen|proc_open)$'}
        - has: {field: arguments, has: {nthChild: 1, has: {any: [{matches: built}, {matches: built-earlier}]}}}
metadata:
  class: command-injection
  tests: skip
  searches: file
  words: [$_GET, $_POST, $_REQUEST, $_COOKIE, $_FILES, $request->]
  bad:
    - |
      <?php
      system('ping -c 1 ' . $_GET['host']);
    - |
      <?php
      function pack_folder(Request $request) {
          $path = $request->input('path');
          $command = "tar cf out.tar $path";
          exec($command, $output);
      }
  good:
    - |
      <?php
      system('ping -c 1 ' . escapeshellarg($_GET['host']));
      $path = $_GET['path'];
      $path = escapeshellarg($path);
      exec("tar cf out.tar $path");
    - |
      <?php
      $version = $_GET['version'];
      [$major, $minor] = explode('.', $version);
      if (ctype_digit($major) && ctype_digit($minor)) exec("release $version");
