id: python-jwt-unverified
language: python
# Reading a token that the program itself holds, or one that is checked elsewhere, is fine.
severity: warning
message: The token's signature is not checked
note: >-
  Anyone can write a token with any claims, so they prove nothing until the signature is checked.
  Pass the key and `algorithms` to `jwt.decode`, and leave verification on.
rule:
  all:
    - any:
        - {kind: pair, regex: '^["'']verify_signature["''] *: *False$'}
        - {kind: keyword_argument, regex: '^verify *= *False$'}
    - inside: {stopBy: {kind: call}, kind: call, has: {field: function, regex: 'jwt\.decode$'}}
    # A first look, to choose the key or to see when a token of one's own expires.
    - not:
        inside:
          stopBy: end
          kind: function_definition
          regex: '(?s)unverified|peek|expir|["'']exp["'']|jwt\.decode.*jwt\.decode'
metadata:
  class: authentication
  tests: skip
  words: [jwt.decode]
  bad:
    - |
      def current_user(token):
          return jwt.decode(token, options={"verify_signature": False})["sub"]
  good:
    - |
      def current_user(token):
          return jwt.decode(token, KEY, algorithms=["HS256"])["sub"]
    - |
      def current_user(token):
          issuer = jwt.decode(token, options={"verify_signature": False})["iss"]
          return jwt.decode(token, KEYS[issuer], algorithms=["RS256"])["sub"]
