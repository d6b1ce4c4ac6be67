id: python-breakpoint
language: python
severity: error
message: A breakpoint is left in
note: >-
  The program stops here and waits for a debugger, which hangs or crashes a server or a test run.
  Remove the call.
rule:
  kind: call
  all:
    - regex: '^(breakpoint|(i?pdb|pudb)\.set_trace)\(\)$'
    - inside: {kind: expression_statement}
    # Behind a setting such as `if args.debug:`, or in a function named for it, it is a feature.
    - not:
        inside:
          stopBy: end
          any:
            - has: {field: condition, regex: '(?i-u)debug|pdb'}
            - has: {field: name, regex: 'debug|pdb|(^|_)break(point)?(_|$)'}
metadata:
  class: debug-leftover
  words: ['breakpoint()', 'set_trace()']
  bad:
    - |
      def total(items):
          breakpoint()
          return sum(items)
    - |
      import pdb; pdb.set_trace()
  good:
    - |
      session.breakpoint()
      point = breakpoint(path, line)
    - |
      if args.debug:
          breakpoint()
