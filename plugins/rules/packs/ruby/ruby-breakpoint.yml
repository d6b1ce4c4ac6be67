id: ruby-breakpoint
language: ruby
severity: error
message: A breakpoint is left in
note: >-
  The process stops here and waits for a terminal, or fails where the debugger is not installed.
  Remove the line.
rule:
  any:
    - {kind: call, regex: '^binding\.(pry|irb|break|b|remote_pry|pry_remote)$'}
    - kind: identifier
      regex: '^(byebug|debugger)$'
      all:
        - any:
            - inside: {any: [{kind: program}, {kind: body_statement}, {kind: block_body}, {kind: then}, {kind: else}]}
            - inside: {kind: if_modifier, field: body}
        # A variable or method of that name.
        - not: {inside: {stopBy: end, kind: program, regex: '(?-u)(def |[:|(,] ?)(byebug|debugger)\b|debugger *='}}
  # Behind a setting such as `if ENV["DEBUG"]`, or in a method named for it, it is a feature.
  not:
    inside:
      stopBy: end
      any:
        - has: {field: condition, regex: '(?i-u)debug|pry|irb'}
        - {kind: method, has: {field: name, regex: 'debug|pry|irb|console|break'}}
metadata:
  class: debug-leftover
  words: [binding., byebug, debugger]
  bad:
    - |
      def total(items)
        binding.pry
        items.sum
      end
    - |
      byebug if items.empty?
  good:
    - |
      gem "byebug"
      binding.irb if ENV["DEBUG"]
    - |
      def attach
        debugger = Debugger.new
        debugger
      end
