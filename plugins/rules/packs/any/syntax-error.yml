id: syntax-error
# Grammars lag behind their languages, so this must not fail a review.
severity: warning
message: This file no longer parses
note: >-
  It parsed before this change, so the mistake is here or in a changed line near by. If the
  compiler accepts it, the syntax is newer than the grammar, and this is a false alarm.
metadata:
  class: syntax-error
  bad:
    - |
      total = sum(prices
  good:
    - |
      total = sum(prices)
