id: python-blocking-request-in-async
language: python
severity: warning
message: This request blocks the event loop
note: >-
  Until the answer comes, no other task on the event loop can run. Await an asynchronous client,
  or wrap the call in `asyncio.to_thread`.
rule:
  kind: call
  all:
    - has: {field: function, kind: attribute, regex: '^(requests|httpx)\.(get|post|put|patch|delete|head|request)$|^urllib\.request\.urlopen$'}
    - not: {inside: {kind: await}}
    - inside:
        stopBy: {any: [{kind: function_definition}, {kind: lambda}]}
        kind: function_definition
        regex: ^async
    # `requests` is also a natural name for a dict.
    - inside: {stopBy: end, kind: module, regex: 'import (requests|httpx|urllib)'}
metadata:
  class: async-misuse
  tests: skip
  words: [import requests, import httpx, request.urlopen]
  bad:
    - |
      import requests

      async def rate(url):
          return requests.get(url, timeout=5).json()
  good:
    - |
      import requests

      async def rate(url):
          response = await asyncio.to_thread(requests.get, url, timeout=5)
          return response.json()
    - |
      async def answer(requests, key):
          return requests.get(key)
