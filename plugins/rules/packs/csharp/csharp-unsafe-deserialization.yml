id: csharp-unsafe-deserialization
language: csharp
severity: warning
message: The data chooses which types are created
note: >-
  Whoever writes the data can name any loadable type, and some framework types run commands while
  they load. Use `System.Text.Json` with fixed types, or keep Json.NET's `TypeNameHandling.None`.
rule:
  any:
    - kind: object_creation_expression
      all:
        - has: {field: type, regex: '(^|\.)((Binary|Soap|Los)Formatter|NetDataContractSerializer)$'}
        - inside: {stopBy: end, kind: method_declaration, regex: '\.(Deserialize|ReadObject)\('}
    - kind: assignment_expression
      all:
        - has: {field: right, regex: '(^|\.)TypeNameHandling\.(All|Auto|Objects|Arrays)$'}
        # A binder limits the types.
        - not: {inside: {stopBy: end, kind: class_declaration, regex: SerializationBinder}}
metadata:
  class: unsafe-deserialization
  tests: skip
  words: [BinaryFormatter, SoapFormatter, LosFormatter, NetDataContractSerializer, TypeNameHandling.]
  bad:
    - |
      class Carts {
        object Read(Stream body) { return new BinaryFormatter().Deserialize(body); }
      }
    - |
      class Carts {
        JsonSerializerSettings settings = new() { TypeNameHandling = TypeNameHandling.All };
      }
  good:
    - |
      class Carts {
        JsonSerializerSettings settings = new() { TypeNameHandling = TypeNameHandling.Auto, SerializationBinder = known };
        Cart Read(Stream body) { return JsonSerializer.Deserialize<Cart>(body); }
      }
