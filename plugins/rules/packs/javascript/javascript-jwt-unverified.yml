id: javascript-jwt-unverified
language: javascript
severity: error
message: The token's signature is not checked
note: >-
  Anyone can write a token with any claims. `jwt.decode` only reads them, and the algorithm `none`
  accepts a token with no signature. Use `jwt.verify` with the key and its real algorithm.
rule:
  any:
    - kind: pair
      all:
        - has: {field: key, regex: ^algorithms$}
        - has: {field: value, has: {regex: '^["'']none["'']$'}}
    - kind: call_expression
      all:
        - has: {field: function, regex: '^(jwt|jsonwebtoken)\.decode$'}
        # `jwt-simple` takes the key here, and does check.
        - has: {field: arguments, not: {has: {nthChild: 2}}}
        - inside:
            stopBy: end
            any: [{kind: arrow_function}, {kind: function_declaration}, {kind: function_expression}]
            # It is middleware that lets a request in.
            all:
              - regex: 'req(uest)?\.(headers?|cookies|get\()'
              - regex: 'req(uest)?\.(user|auth)[A-Za-z]* *=[^=]|next\(\)'
        - not: {inside: {stopBy: end, kind: program, regex: '[Vv]erify'}}
metadata:
  class: authentication
  tests: skip
  searches: file
  words: [jwt.decode, jsonwebtoken.decode, algorithms]
  bad:
    - |
      function authenticate(req, res, next) {
        req.user = jwt.decode(req.cookies.token);
        next();
      }
    - |
      jwt.verify(token, key, { algorithms: ['HS256', 'none'] });
  good:
    - |
      function authenticate(req, res, next) {
        req.user = jwt.verify(req.cookies.token, key, { algorithms: ['HS256'] });
        next();
      }
    - |
      const expiry = (token) => jwt.decode(token).exp;
