id: rust-jwt-unverified
language: rust
# Reading a token that the program itself holds, or one that is checked elsewhere, is fine.
severity: warning
message: The token's signature is not checked
note: >-
  Anyone can write a token with any claims, so they prove nothing until the signature is checked.
  Use `decode` with the real key, and leave its validation on.
rule:
  kind: call_expression
  all:
    - has: {field: function, regex: '(\.insecure_disable_signature_validation|(^|::)(dangerous_)?insecure_decode(::<.*>)?)$'}
    # A first look, to choose the key or to see when a token of one's own expires.
    - not: {inside: {stopBy: end, kind: function_item, regex: '[Uu]nverified|peek|expir|\.exp|\.iss'}}
    - not: {inside: {stopBy: end, kind: impl_item, has: {field: type, regex: Unverified}}}
metadata:
  class: authentication
  tests: skip
  words: [insecure_d]
  bad:
    - |
      fn user(token: &str) -> Result<Claims> {
          let mut validation = Validation::default();
          validation.insecure_disable_signature_validation();
          Ok(decode(token, &KEY, &validation)?.claims)
      }
  good:
    - |
      fn user(token: &str) -> Result<Claims> {
          Ok(decode(token, &KEY, &Validation::default())?.claims)
      }
