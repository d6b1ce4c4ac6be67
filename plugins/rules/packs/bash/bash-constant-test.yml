id: bash-constant-test
language: bash
severity: error
message: This test is always true
note: >-
  With no spaces around `=`, the test sees one word, and any word is true. `[ -n $name ]` with an
  empty value is the one word `-n`, so it is true too. Add the spaces, or quote the variable.
rule:
  kind: test_command
  regex: '^\[\[? "?\$([[:word:]]+|\{[[:word:]]+\})"?(==?|!=)("[^"]*"|[^\s"]+) +\]\]?$|^\[ -n \$([[:word:]]+|\{[[:word:]]+\}) +\]$'
  not: {regex: '^\[+ +"[^"]*=[^"]*" +\]'}
metadata:
  class: logic-error
  words: ['[ $', '[ "$', '[ -n $']
  bad:
    - |
      if [ "$stage"="production" ]; then deploy; fi
    - |
      [[ $answer==yes ]] && proceed
    - |
      if [ -n $token ]; then log_in; fi
  good:
    - |
      if [ "$stage" = "production" ]; then deploy; fi
      if [ -n "$token" ] && [[ -n $user ]]; then log_in; fi
