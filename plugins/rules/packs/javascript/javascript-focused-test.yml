id: javascript-focused-test
language: javascript
severity: error
message: A focused test switches the other tests off
note: >-
  The runner skips the tests that are not focused and still reports success.
  Remove `.only` before merging.
rule:
  kind: member_expression
  all:
    - has: {field: property, regex: ^only$}
    - has:
        field: object
        pattern: $TEST
        regex: '^(it|test|describe|suite|context|specify)(\.(describe|concurrent|serial|parallel))*$'
    - inside:
        any:
          - {kind: call_expression, has: {field: arguments, has: {nthChild: 2}}}
          - {kind: member_expression, has: {field: property, regex: ^(each|for)$}}
fix: $TEST
metadata:
  class: focused-test
  words: ['.only']
  bad:
    - |
      it.only('adds', () => { expect(add(1, 2)).toBe(3); });
    - |
      test.describe.only('cart', () => {});
    - |
      describe.only.each(cases)('%s', (name) => {});
  good:
    - |
      it('adds', () => { expect(add(1, 2)).toBe(3); });
      it.skip('subtracts', () => {});
    - |
      const run = focused ? it.only : it;
      query.only('name', 'email');
