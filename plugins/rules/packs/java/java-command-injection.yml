id: java-command-injection
language: java
severity: warning
message: A value is pasted into a command
note: >-
  `Runtime.exec` splits its string at spaces, and `sh -c` also reads quotes, `;` and `$(...)`, so
  the value can add arguments or run another command. Give `ProcessBuilder` the program and each
  argument separately, with no shell.
utils:
  built:
    any:
      - {kind: binary_expression, regex: '^"[^"]* [^"]*"'}
      - {kind: method_invocation, regex: '^String\.format\([^,]*%s'}
    all:
      - has: {stopBy: end, kind: identifier, regex: '^[a-z]', not: {regex: '(?i-u)^format$|^(get)?(pid|port)$'}}
      - not: {regex: '(?i-u)quot|escap'}
  command:
    any:
      - matches: built
      - kind: identifier
        pattern: $COMMAND
        inside:
          stopBy: {kind: method_declaration}
          kind: method_declaration
          has:
            stopBy: end
            kind: variable_declarator
            all: [{has: {field: name, pattern: $COMMAND}}, {has: {field: value, matches: built}}]
rule:
  any:
    - kind: method_invocation
      all:
        - has: {field: name, regex: ^exec$}
        - has: {field: object, regex: '(getRuntime\(\)|^runtime|^rt)$'}
        - has: {field: arguments, has: {nthChild: 1, matches: command}}
    - any: [{kind: argument_list}, {kind: array_initializer}]
      all:
        - regex: '(?-u)^[({]\s*"(/bin/)?((ba)?sh|cmd(\.exe)?)",\s*"[-/]c"'
        - has: {nthChild: 3, matches: command}
metadata:
  class: command-injection
  tests: skip
  words: [.exec(, '"-c"', '"/c"']
  bad:
    - |
      class Tools {
        void ping(String host) throws IOException { Runtime.getRuntime().exec("ping -c 1 " + host); }
      }
    - |
      class Tools {
        void pack(String path) throws IOException {
          String command = "tar cf out.tar " + path;
          new ProcessBuilder("sh", "-c", command).start();
        }
      }
  good:
    - |
      class Tools {
        void pack(String path, long pid) throws IOException {
          new ProcessBuilder("tar", "cf", "out.tar", "--", path).start();
          new ProcessBuilder("sh", "-c", "ls | wc -l > " + REPORT).start();
          Runtime.getRuntime().exec("kill " + pid);
        }
      }
