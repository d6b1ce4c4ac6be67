id: javascript-tls-verification-off
language: javascript
severity: error
message: The peer's certificate is not checked
note: >-
  With this setting, anyone on the network path can pose as the server and read or change the
  traffic. Remove it, and pass the certificate authority that you trust as `ca`.
rule:
  all:
    - any:
        - kind: pair
          all:
            - has: {field: value, kind: 'false'}
            - has: {field: key, regex: '^["'']?rejectUnauthorized["'']?$'}
            # On a server, the option only makes client certificates optional.
            - not: {inside: {has: {kind: pair, regex: ^requestCert}}}
        - kind: assignment_expression
          regex: '^process\.env\.NODE_TLS_REJECT_UNAUTHORIZED *= *["'']?0["'']?$'
    # Behind a setting such as `if (options.insecure)`, it is the user's choice.
    - not:
        inside:
          stopBy: end
          has: {field: condition, regex: '(?i-u)insecure|verif|self_?signed|unauthorized|(ignore|skip|strict)_?(tls|ssl|cert)'}
metadata:
  class: insecure-transport
  tests: skip
  words: [rejectUnauthorized, NODE_TLS_REJECT]
  bad:
    - |
      const agent = new https.Agent({ keepAlive: true, rejectUnauthorized: false });
    - |
      process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0';
  good:
    - |
      const agent = new https.Agent({ ca, rejectUnauthorized: true });
      const server = tls.createServer({ requestCert: true, rejectUnauthorized: false });
    - |
      if (options.insecure) agent = new https.Agent({ rejectUnauthorized: false });
