id: csharp-tls-verification-off
language: csharp
severity: error
message: The server's certificate is not checked
note: >-
  A callback that accepts every certificate lets anyone on the network path pose as the server.
  Remove it, or accept only the certificate authority or thumbprint that you trust.
rule:
  kind: assignment_expression
  all:
    - has: {field: left, regex: 'Certificate(Custom)?ValidationCallback$'}
    - has: {field: right, regex: '^[^{]*(=>\s*true|\{\s*return true;\s*\}|DangerousAcceptAnyServerCertificateValidator)$'}
    # Behind a setting such as `if (options.Insecure)`, it is the user's choice.
    - not:
        inside:
          stopBy: end
          has: {field: condition, regex: '(?i-u)secure|verif|valid|cert|signed|ssl|tls|develop|debug'}
metadata:
  class: insecure-transport
  tests: skip
  words: [ValidationCallback]
  bad:
    - |
      class Client {
        HttpClientHandler handler = new() { ServerCertificateCustomValidationCallback = (_, _, _, _) => true };
      }
    - |
      class Client {
        void SetUp() { ServicePointManager.ServerCertificateValidationCallback += delegate { return true; }; }
      }
  good:
    - |
      class Client {
        void SetUp(HttpClientHandler handler) {
          handler.ServerCertificateCustomValidationCallback = (_, cert, _, _) => cert.Thumbprint == Pin;
          if (options.Insecure) handler.ServerCertificateCustomValidationCallback = (_, _, _, _) => true;
        }
      }
