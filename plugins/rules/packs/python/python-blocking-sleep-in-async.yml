id: python-blocking-sleep-in-async
language: python
severity: error
message: '`time.sleep` blocks the event loop'
note: >-
  While this coroutine sleeps, no other task on its event loop can run.
  Use `await asyncio.sleep(...)`.
rule:
  all:
    - pattern: time.sleep($_)
    - inside:
        stopBy: {any: [{kind: function_definition}, {kind: lambda}]}
        kind: function_definition
        regex: ^async
metadata:
  class: async-misuse
  tests: skip
  words: [time.sleep]
  bad:
    - |
      async def poll():
          while not ready():
              time.sleep(1)
  good:
    - |
      async def poll():
          await asyncio.sleep(1)
          await asyncio.to_thread(lambda: time.sleep(1))
    - |
      async def poll():
          def wait():
              time.sleep(1)
          await asyncio.to_thread(wait)
