id: conflict-marker
severity: blocker
message: Unresolved merge conflict
note: >-
  A merge left its markers in this file. Keep the lines that you want, and delete the markers.
metadata:
  class: conflict-marker
  bad:
    - |
      <<<<<<< HEAD
      limit = 10
      =======
      limit = 20
      >>>>>>> topic
  good:
    - |
      limit = 20
