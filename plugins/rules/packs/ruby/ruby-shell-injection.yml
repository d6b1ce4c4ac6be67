id: ruby-shell-injection
language: ruby
severity: warning
message: A value is pasted into a shell command
note: >-
  The shell reads spaces, quotes, `;` and `$(...)` in the value as its own syntax, so the value
  can break the command or run another. Pass the program and each argument separately, as in
  `system("tar", "cf", path)`, or use `shellescape`.
# Scripts paste their own paths and versions all the time, so only what a caller supplies counts.
utils:
  function: {any: [{kind: method}, {kind: singleton_method}]}
  prepared: {regex: '(?i-u)quot|escap|shelljoin|\.to_[if]\b'}
  value:
    kind: interpolation
    not: {matches: prepared}
    any:
      - regex: 'params\['
      - has:
          kind: identifier
          pattern: $V
          not: {regex: '(?-u)(^|_)(cmd|command|args|arguments|flags|options|opts|pid|port)$'}
          inside:
            stopBy: {matches: function}
            all:
              - matches: function
              - any:
                  - has: {field: parameters, has: {any: [{pattern: $V}, {has: {field: name, pattern: $V}}]}}
                  - {regex: 'params\[', has: {stopBy: end, matches: sets, has: {field: right, regex: '^params\['}}}
              - not: {has: {stopBy: end, matches: sets, has: {field: right, matches: prepared}}}
  sets: {kind: assignment, has: {field: left, pattern: $V}}
  runs-shell:
    kind: call
    regex: '^((Kernel\.)?(system|exec|spawn)|IO\.popen|Process\.spawn|Open3\.(capture|popen)[23]e?)[ (]'
    # A second string makes it a list of arguments, which no shell reads.
    has: {field: arguments, not: {has: {nthChild: 2, not: {any: [{kind: pair}, {regex: '^.[rw].$'}]}}}}
rule:
  any:
    - {kind: subshell, has: {matches: value}}
    - kind: string
      all:
        - has: {kind: interpolation}
        - any:
            - inside: {kind: argument_list, inside: {matches: runs-shell}}
            - inside:
                kind: assignment
                all:
                  - has: {field: left, pattern: $COMMAND}
                  - inside:
                      stopBy: {matches: function}
                      matches: function
                      regex: 'system|exec|spawn|popen|Open3'
                      has: {stopBy: end, matches: runs-shell, has: {field: arguments, has: {pattern: $COMMAND}}}
        - has: {matches: value}
metadata:
  class: command-injection
  tests: skip
  words: ['`', '%x', system, 'exec(', 'exec ', spawn, popen, Open3]
  bad:
    - |
      def pack(path)
        system("tar cf out.tar #{path}")
      end
    - |
      output = `ping -c 1 #{params[:host]}`
    - |
      def size(path:)
        command = "du -s #{path}"
        Open3.capture2(command)
      end
  good:
    - |
      def pack(path, name)
        name = Shellwords.escape(name)
        system("tar", "cf", "#{path}.tar", path)
        system("du -s #{path.shellescape} #{name} #{ROOT}")
      end
