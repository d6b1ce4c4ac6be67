id: javascript-expect-never-asserts
language: javascript
severity: error
message: This `expect` checks nothing
note: >-
  `expect` only wraps a value, and a matcher does nothing until it is called, so the test passes
  whatever the value is. Call a matcher, as in `expect(total).toBe(3)`.
rule:
  kind: expression_statement
  regex: '^expect\('
  has:
    any:
      - kind: call_expression
        all:
          - has: {field: function, regex: ^expect$}
          # `getBy…` throws by itself, and a project's own `expect` may take two values.
          - has: {field: arguments, has: {nthChild: 1, kind: binary_expression}, not: {has: {nthChild: 2}}}
      # Chai's matchers are properties, but none is named like these.
      - {kind: member_expression, has: {field: property, regex: '^to[A-Z]'}}
metadata:
  class: weak-test
  words: ['expect(']
  bad:
    - |
      expect(cart.size === 1);
    - |
      expect(send).toHaveBeenCalled;
  good:
    - |
      expect(cart.size).toBe(1);
      expect(send).toHaveBeenCalled();
    - |
      expect(cart.isEmpty).to.be.true;
      expect(screen.getByText('Tea'));
