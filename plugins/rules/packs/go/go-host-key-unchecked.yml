id: go-host-key-unchecked
language: go
severity: warning
message: The SSH server's key is not checked
note: >-
  Anyone on the network path can pose as the server, and read the session and any password. Use
  `knownhosts.New` or `ssh.FixedHostKey`.
rule:
  kind: keyed_element
  all:
    - regex: '^HostKeyCallback:\s*ssh\.InsecureIgnoreHostKey\(\)$'
    # Behind a setting, or as a default that a known key replaces, it is the user's choice.
    - not:
        inside:
          stopBy: end
          any:
            - has: {field: condition, regex: '(?i-u)insecure|verif|ignore|skip|known'}
            - {kind: block, regex: '\.HostKeyCallback *(, *err *)?='}
metadata:
  class: insecure-transport
  tests: skip
  words: [InsecureIgnoreHostKey]
  bad:
    - |
      package main

      var config = &ssh.ClientConfig{User: "deploy", HostKeyCallback: ssh.InsecureIgnoreHostKey()}
  good:
    - |
      package main

      var config = &ssh.ClientConfig{User: "deploy", HostKeyCallback: ssh.FixedHostKey(key)}
