id: javascript-self-comparison
language: javascript
severity: error
message: Both sides are the same
note: >-
  The result does not depend on the value, so one side was probably meant to be something else,
  such as the other object's field.
rule:
  kind: binary_expression
  all:
    - has: {field: left, pattern: $SIDE}
    - has:
        field: right
        pattern: $SIDE
        any: [{kind: identifier}, {kind: member_expression}, {kind: subscript_expression}, {kind: binary_expression}]
        # A call may give a new value each time.
        not: {regex: '\(|\+\+|--'}
    - any:
        - has: {field: operator, regex: '^(&&|\|\||[<>]=?)$'}
        - all: [{has: {field: operator, regex: ^-$}}, {has: {field: left, kind: member_expression}}]
        # `x !== x` and `x === x` test for NaN.
        - all:
            - has: {field: operator, regex: '^[=!]==?$'}
            - not: {regex: '^([A-Za-z_]+ *!|([fnvx]|val|value|num|number|other|result) *=)'}
            - not: {inside: {stopBy: {kind: statement_block}, kind: statement_block, regex: NaN}}
metadata:
  class: logic-error
  tests: skip
  bad:
    - |
      const same = a.x === b.x && a.y === a.y;
    - |
      orders.sort((a, b) => a.total - a.total);
    - |
      if (width > 0 && width > 0) draw();
  good:
    - |
      const same = a.x === b.x && a.y === b.y;
    - |
      const missing = value !== value;
      const pair = next() === next();
      const area = size.x * size.x;
