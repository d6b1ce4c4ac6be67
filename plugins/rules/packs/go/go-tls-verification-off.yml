id: go-tls-verification-off
language: go
severity: error
message: The server's certificate is not checked
note: >-
  With `InsecureSkipVerify`, anyone on the network path can pose as the server and read or change
  the traffic. Remove it, and put the certificate authority that you trust in `RootCAs`.
rule:
  all:
    - any: [{kind: keyed_element}, {kind: assignment_statement}]
    - has: {regex: ^true$}
    - regex: '(^|\.)InsecureSkipVerify *[:=]'
    - not:
        inside:
          stopBy: end
          any:
            # The code checks the certificate in its own way, as peers that ask for each other's do.
            - any: [{kind: literal_value}, {kind: block}]
              regex: '(Verify(Connection|PeerCertificate)|ClientAuth) *[:=]'
            # Behind a setting such as `if insecure`, it is the user's choice.
            - any:
                - has: {field: condition, matches: setting}
                - {kind: expression_case, has: {field: value, matches: setting}}
utils:
  setting:
    regex: '(?i-u)insecure|verif|selfsigned|(ignore|skip)(tls|ssl|cert)'
metadata:
  class: insecure-transport
  tests: skip
  words: [InsecureSkipVerify]
  bad:
    - |
      package main

      var config = &tls.Config{MinVersion: tls.VersionTLS13, InsecureSkipVerify: true}
    - |
      package main

      func setUp(transport *http.Transport) {
          transport.TLSClientConfig.InsecureSkipVerify = true
      }
  good:
    - |
      package main

      var plain = &tls.Config{MinVersion: tls.VersionTLS13}
      var chosen = &tls.Config{InsecureSkipVerify: options.Insecure}
      var pinned = &tls.Config{InsecureSkipVerify: true, VerifyConnection: checkPin}
      var peer = &tls.Config{InsecureSkipVerify: true, ClientAuth: tls.RequestClientCert}
    - |
      package main

      func setUp(config *tls.Config, insecure bool) {
          if insecure {
              config.InsecureSkipVerify = true
          }
      }
