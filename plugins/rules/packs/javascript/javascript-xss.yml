id: javascript-xss
language: javascript
severity: error
message: Text from the request or the address becomes HTML
note: >-
  A link that holds markup then runs its script in the visitor's session. Set `textContent`, send
  JSON, or escape the value first.
utils:
  source:
    any:
      - {kind: member_expression, regex: '^(req|request)\.(query|params|body)\.|^(window\.|document\.)?location\.(hash|search)$'}
      - kind: call_expression
        any:
          - has: {field: function, regex: '([Pp]arams|URLSearchParams\(.*\))\.get$'}
          - {has: {field: function, regex: '^decodeURI(Component)?$'}, all: [{has: {field: arguments, has: {matches: source}}}]}
          - has: {field: function, regex: '\.(slice|substring|trim)$', has: {field: object, matches: source}}
  tainted:
    any:
      - matches: source
      - kind: identifier
        pattern: $NAME
        inside:
          stopBy: end
          follows:
            stopBy: end
            kind: lexical_declaration
            regex: ^const
            has:
              any:
                - all: [{has: {field: name, pattern: $NAME}}, {has: {field: value, matches: source}}]
                - all:
                    - has: {field: value, regex: '^(req|request)\.(query|params|body)$'}
                    - has: {field: name, has: {pattern: $NAME}}
  built:
    any:
      - {kind: template_string, has: {kind: template_substitution, has: {matches: tainted}}}
      - kind: binary_expression
        all:
          - has: {field: operator, regex: '^\+$'}
          # Each term is a level of recursion.
          - not: {regex: '^([^+]*[+]){100}'}
          - has: {any: [{matches: tainted}, {matches: built}]}
rule:
  any:
    - any: [{kind: assignment_expression}, {kind: augmented_assignment_expression}]
      all:
        - has: {field: left, has: {field: property, regex: ^(inner|outer)HTML$}}
        - has: {field: right, any: [{matches: tainted}, {matches: built}]}
    - kind: pair
      all:
        - has: {field: key, regex: ^__html$}
        - has: {field: value, any: [{matches: tainted}, {matches: built}]}
    - kind: call_expression
      any:
        - all:
            - has: {field: function, regex: '^document\.write(ln)?$|\.insertAdjacentHTML$'}
            - has: {field: arguments, has: {any: [{matches: tainted}, {matches: built}]}}
        - all:
            - has: {field: function, regex: '^res(ponse)?(\.status\([0-9]+\))?\.(send|write|end)$'}
            - has: {field: arguments, has: {regex: '<[a-z/]', matches: built}}
metadata:
  class: xss
  tests: skip
  searches: file
  words: [innerHTML, outerHTML, AdjacentHTML, __html, '.write(', '.writeln(', '.send(', '.end(']
  bad:
    - |
      app.get('/hello', (req, res) => res.send(`<h1>Hello ${req.query.name}</h1>`));
    - |
      const term = new URLSearchParams(location.search).get('q');
      heading.innerHTML = 'Results for <b>' + term + '</b>';
    - |
      app.get('/hello', (req, res) => {
        const { name } = req.query;
        res.status(404).send('<p>No ' + name + '</p>');
      });
    - |
      panel.innerHTML = decodeURIComponent(location.hash.slice(1));
  good:
    - |
      app.get('/hello', (req, res) => res.send(`<h1>Hello ${escape(req.query.name)}</h1>`));
    - |
      const term = new URLSearchParams(location.search).get('q');
      heading.textContent = 'Results for ' + term;
      heading.innerHTML = DOMPurify.sanitize(term);
      res.send({ name: req.query.name });
