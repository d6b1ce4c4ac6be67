id: javascript-promise-as-condition
language: javascript
severity: error
message: A promise is tested instead of its result
note: >-
  An async function returns a promise, which is always true, so the check passes whatever the
  answer is. Put `await` in front of the call.
utils:
  defines-it:
    any:
      - {kind: function_declaration, has: {field: name, pattern: $NAME}, regex: ^async}
      - kind: lexical_declaration
        has: {all: [{has: {field: name, pattern: $NAME}}, {has: {field: value, regex: '^async[ (]'}}]}
      - {kind: export_statement, has: {matches: defines-it}}
rule:
  kind: call_expression
  all:
    - has: {field: function, any: [{kind: identifier}, {has: {kind: this}}]}
    - any:
        - inside: {kind: unary_expression, regex: '^!'}
        - inside: {kind: parenthesized_expression, inside: {field: condition, pattern: $_}}
        - inside: {kind: ternary_expression, field: condition}
        - inside: {kind: binary_expression, field: left, has: {field: operator, regex: '&&'}}
        - inside:
            kind: binary_expression
            has: {field: operator, regex: '&&|\|\|'}
            inside: {kind: parenthesized_expression, inside: {kind: if_statement}}
    - any:
        - all:
            - has: {field: function, kind: identifier, pattern: $NAME}
            - inside: {stopBy: end, kind: program, has: {matches: defines-it}}
            # A parameter or a local may hide the name.
            - not:
                inside:
                  stopBy: end
                  any:
                    - has: {field: parameters, has: {stopBy: end, pattern: $NAME}}
                    - {kind: statement_block, has: {any: [{has: {field: name, pattern: $NAME}}, {has: {has: {field: name, pattern: $NAME}}}]}}
        - all:
            - has:
                field: function
                kind: member_expression
                all: [{has: {field: object, kind: this}}, {has: {field: property, pattern: $NAME}}]
            - inside:
                stopBy: {any: [{kind: method_definition}, {kind: function_expression}]}
                kind: method_definition
                inside:
                  has:
                    kind: method_definition
                    all: [{has: {field: name, pattern: $NAME}}, {has: {regex: ^async$}}]
                    not: {any: [{has: {regex: '^(static$|@)'}}, {has: {field: name, regex: ^async$}}]}
metadata:
  class: async-misuse
  searches: file
  words: [async]
  bad:
    - |
      async function isAdmin(user) { return (await roles(user)).includes('admin'); }
      export function remove(user) {
        if (!isAdmin(user)) throw new Forbidden();
      }
    - |
      class Cart {
        async isEmpty() { return (await this.count()) === 0; }
        async label() { return this.isEmpty() ? 'Empty' : 'Full'; }
      }
    - |
      export const exists = async (path) => (await list()).includes(path);
      if (ready && exists(path)) load(path);
  good:
    - |
      async function isAdmin(user) { return (await roles(user)).includes('admin'); }
      export async function remove(user) {
        if (!(await isAdmin(user))) throw new Forbidden();
      }
    - |
      async function load() {}
      const pending = cached || load();
      ready && load();
      function run(load) { if (load()) stop(); }
      function start() { const load = () => true; if (load()) stop(); }
