id: javascript-code-injection
language: javascript
severity: error
message: Input is run as code
note: >-
  Whoever writes the input can run anything that the program can, and `vm` is no sandbox. Parse it
  instead, with `JSON.parse` or `Number`.
utils:
  source:
    any: [{kind: identifier}, {kind: member_expression}, {kind: subscript_expression}, {kind: call_expression}]
    regex: '^(req|request|ctx\.request)\.(query|params|body|cookies|headers)|^(window\.)?location\.(hash|search)|^user_?[Ii]nput$'
  input:
    any:
      - matches: source
      - any: [{kind: binary_expression}, {kind: template_string}]
        has: {stopBy: end, matches: source}
        not: {regex: 'JSON\.stringify|Number\(|parseInt\('}
rule:
  all:
    - any:
        - {kind: call_expression, has: {field: function, regex: '^(eval|Function|vm\.runIn[A-Za-z]*Context|serialize\.unserialize)$'}}
        - {kind: new_expression, has: {field: constructor, regex: '^(Function|vm\.Script)$'}}
    - has:
        field: arguments
        has:
          any:
            - matches: input
            - kind: identifier
              pattern: $CODE
              inside:
                stopBy: end
                follows:
                  stopBy: end
                  kind: lexical_declaration
                  has:
                    all:
                      - has: {field: name, any: [{pattern: $CODE}, {has: {pattern: $CODE}}]}
                      - has: {field: value, matches: input}
metadata:
  class: code-injection
  tests: skip
  searches: file
  words: ['eval(', 'Function(', vm.runIn, vm.Script, unserialize]
  bad:
    - |
      app.post('/sum', (req, res) => res.json(eval(req.body.formula)));
    - |
      app.post('/sum', (req, res) => {
        const { formula } = req.body;
        res.json(new Function('x', formula)(1));
      });
  good:
    - |
      app.post('/sum', (req, res) => res.json(evaluate(parse(req.body.formula))));
    - |
      const root = new Function('return this')();
      redis.eval(SCRIPT, req.params.key);
