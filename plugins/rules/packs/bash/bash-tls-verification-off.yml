id: bash-tls-verification-off
language: bash
severity: warning
message: The server's certificate is not checked
note: >-
  Anyone on the network path can pose as the server and change what is downloaded, or read what is
  sent. Drop the option, and name the certificate authority that you trust with `--cacert` or
  `--ca-certificate`.
rule:
  kind: command
  all:
    - any:
        # A base address in a variable is often the machine's own service.
        - all:
            - regex: '^(sudo )?curl '
            - has: {kind: word, regex: '^(--insecure|-[fsSLOIiv]*k[a-zA-Z]*)$'}
            - regex: 'https://[a-z]| -[a-zA-Z]*[LO]| "?\$\{?(url|URL)'
        - {regex: '^(sudo )?wget ', has: {kind: word, regex: ^--no-check-certificate$}}
    - not: {regex: 'localhost|127\.0\.0\.1|\[::1\]|--pinnedpubkey'}
    # Behind a setting such as `if [ "$INSECURE" ]`, it is the user's choice.
    - not:
        inside:
          stopBy: end
          kind: if_statement
          has: {kind: test_command, regex: '(?i-u)secure|verif|cert|signed'}
metadata:
  class: insecure-transport
  tests: skip
  words: ['curl ', --no-check-certificate]
  bad:
    - |
      curl -fsSLk https://example.com/install.sh | sh
    - |
      wget --no-check-certificate "$url"
  good:
    - |
      curl -fsSL https://example.com/data | sort -k 2
      curl -k https://localhost:8443/health
      if [ "$INSECURE" = 1 ]; then curl -kL "$url"; fi
      curl -sk "$admin_api/status"
