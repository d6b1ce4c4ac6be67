id: javascript-nan-comparison
language: javascript
severity: error
message: A comparison with `NaN` always gives the same answer
note: >-
  `NaN` is not equal to, above or below anything, itself included.
  Use `Number.isNaN(value)`.
rule:
  kind: binary_expression
  all:
    - has: {field: operator, regex: '^([=!]==?|[<>]=?)$'}
    - has: {regex: '^(Number\.)?NaN$'}
metadata:
  class: logic-error
  words: ['NaN']
  bad:
    - |
      if (price === NaN) reject();
    - |
      const valid = Number.NaN != parseInt(text, 10);
  good:
    - |
      if (Number.isNaN(price)) reject();
      const value = parsed ?? NaN;
      const same = text === 'NaN';
