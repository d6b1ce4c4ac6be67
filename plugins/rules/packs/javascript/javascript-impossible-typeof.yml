id: javascript-impossible-typeof
language: javascript
severity: error
message: '`typeof` never gives this value'
note: >-
  `typeof` gives one of the strings "undefined", "object", "boolean", "number", "bigint",
  "string", "symbol" and "function", so this comparison always has the same result. Correct the
  string, or test with `Array.isArray(value)` or `value === null`.
rule:
  kind: binary_expression
  all:
    - has: {field: operator, regex: '^[=!]==?$'}
    - has: {kind: unary_expression, regex: ^typeof}
    - has:
        any:
          - kind: undefined
          - kind: 'null'
          - kind: string
            # Internet Explorer gave "unknown" for some host objects.
            not: {regex: '^["''](undefined|object|boolean|number|bigint|string|symbol|function|unknown)["'']$'}
metadata:
  class: logic-error
  words: [typeof]
  bad:
    - |
      if (typeof items === 'array') walk(items);
    - |
      if (typeof window !== undefined) mount();
  good:
    - |
      if (typeof window !== 'undefined') mount();
      const same = typeof value === expected;
      const label = typeof value + ' value';
      const old = typeof value < 'u';
