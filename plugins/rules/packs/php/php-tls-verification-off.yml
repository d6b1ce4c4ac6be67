id: php-tls-verification-off
language: php
severity: error
message: The server's certificate is not checked
note: >-
  Anyone on the network path can pose as the server and read or change the traffic. Leave the check
  on, and name the certificate authority that you trust with `CURLOPT_CAINFO` or `cafile`.
rule:
  all:
    - any:
        - kind: function_call_expression
          regex: '^\\?curl_setopt\([^,]*,\s*\\?CURLOPT_SSL_VERIFY(PEER|HOST),\s*(0|false|FALSE)\s*\)$'
        - kind: array_element_initializer
          regex: '(?-u)^(\\?CURLOPT_SSL_VERIFY(PEER|HOST)|["'']verify_peer(_name)?["''])\s*=>\s*(0|false|FALSE)$'
    # Behind a setting such as `if ($insecure)`, it is the user's choice.
    - not:
        inside:
          stopBy: end
          has: {field: condition, regex: '(?i-u)secure|verif|valid|check|cert|signed'}
metadata:
  class: insecure-transport
  tests: skip
  words: [CURLOPT_SSL_VERIFY, verify_peer]
  bad:
    - |
      <?php
      curl_setopt($curl, CURLOPT_SSL_VERIFYPEER, false);
    - |
      <?php
      $context = stream_context_create(['ssl' => ['verify_peer' => false]]);
  good:
    - |
      <?php
      curl_setopt($curl, CURLOPT_SSL_VERIFYPEER, true);
      if ($options['insecure']) {
          curl_setopt($curl, CURLOPT_SSL_VERIFYHOST, 0);
      }
