id: cpp-shell-injection
language: cpp
severity: warning
message: A value is pasted into a shell command
note: >-
  The shell reads spaces, quotes, `;` and `$(...)` in the value as its own syntax, so the value
  can break the command or run another. Pass a list of arguments to `posix_spawn` or `execv`.
utils:
  sum: {any: [{kind: binary_expression}, {kind: parenthesized_expression}]}
  built:
    matches: sum
    regex: '"'
    # Finding a node's parent costs its depth, so long sums are set aside.
    not: {regex: '(?i-u:quot|escap)|^([^+]*[+]){100}'}
    has: {stopBy: {not: {matches: sum}}, any: [{kind: identifier}, {kind: field_expression}, {kind: subscript_expression}], not: {regex: '^k?[A-Z]'}}
  built-earlier:
    kind: identifier
    pattern: $COMMAND
    inside:
      stopBy: {kind: function_definition}
      kind: function_definition
      has:
        stopBy: end
        kind: init_declarator
        all: [{has: {field: declarator, pattern: $COMMAND}}, {has: {field: value, matches: built}}]
rule:
  kind: call_expression
  all:
    - has: {field: function, regex: '^((std)?::)?(system|_?popen)$'}
    - has:
        field: arguments
        has:
          nthChild: 1
          has: {field: function, has: {field: argument, any: [{matches: built}, {matches: built-earlier}]}}
metadata:
  class: command-injection
  tests: skip
  words: [system(, system (, popen]
  bad:
    - |
      int pack(const std::string &path) { return std::system(("tar cf out.tar " + path).c_str()); }
    - |
      FILE *ping(const std::string &host) {
        std::string command = "ping -c 1 " + host;
        return popen(command.c_str(), "r");
      }
  good:
    - |
      void stop(const std::string &path, int pid) {
        std::system(("kill " + std::to_string(pid)).c_str());
        std::system(("du -s " + shell_quote(path)).c_str());
      }
