id: rust-tls-verification-off
language: rust
severity: error
message: The server's certificate is not checked
note: >-
  With this setting, anyone on the network path can pose as the server and read or change the
  traffic. Remove the call, and trust the certificate authority with `add_root_certificate`.
rule:
  kind: field_identifier
  all:
    - regex: ^danger_accept_invalid_(certs|hostnames)$
    - inside: {precedes: {kind: arguments, has: {regex: ^true$}}}
    # Behind a setting such as `if insecure`, it is the user's choice.
    - not:
        inside:
          stopBy: {kind: function_item}
          has: {field: condition, regex: '(?i-u)insecure|verif|danger|invalid|self_?signed|(ignore|skip)_(tls|ssl|cert)'}
metadata:
  class: insecure-transport
  tests: skip
  words: [danger_accept_invalid]
  bad:
    - |
      fn client() -> Result<Client> {
          Client::builder()
              .danger_accept_invalid_certs(true)
              .build()
      }
  good:
    - |
      fn client(insecure: bool) -> Result<Client> {
          Client::builder().danger_accept_invalid_certs(insecure).build()
      }
    - |
      fn set_up(builder: &mut TlsConnectorBuilder, options: &Options) {
          if options.insecure {
              builder.danger_accept_invalid_certs(true);
          }
      }
    - |
      #[test]
      fn connects() { Client::builder().danger_accept_invalid_certs(true); }
