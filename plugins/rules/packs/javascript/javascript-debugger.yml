id: javascript-debugger
language: javascript
severity: error
message: A `debugger` statement is left in
note: >-
  The program stops here for anyone who has developer tools open or an inspector attached.
  Remove the statement.
rule:
  kind: debugger_statement
  # Behind a setting such as `if (options.debug)`, it is a feature.
  not:
    inside:
      stopBy: {not: {kind: statement_block}}
      has: {field: condition, regex: '[Dd]ebug|DEBUG'}
metadata:
  class: debug-leftover
  words: [debugger]
  bad:
    - |
      function total(items) {
        debugger;
        return items.length;
      }
  good:
    - |
      page.debugger.attach();
    - |
      if (options.debug) { debugger; }
