id: migration-blocking-alter
severity: warning
message: The table is locked while every row is checked or rewritten
note: >-
  On a large table, PostgreSQL keeps other queries waiting for minutes. Add a constraint as
  `NOT VALID` and `VALIDATE` it afterwards; a validated `CHECK (… IS NOT NULL)` makes
  `SET NOT NULL` instant. For a new type, fill a new column.
metadata:
  class: unsafe-migration
  tests: skip
  bad:
    - |
      ALTER TABLE orders ADD CONSTRAINT orders_user FOREIGN KEY (user_id) REFERENCES users;
    - |
      ALTER TABLE orders ALTER COLUMN id TYPE bigint;
    - |
      ALTER TABLE orders ALTER user_id SET NOT NULL;
  good:
    - |
      ALTER TABLE orders ADD CONSTRAINT orders_user FOREIGN KEY (user_id) REFERENCES users NOT VALID;
    - |
      ALTER TABLE orders VALIDATE CONSTRAINT has_user;
      ALTER TABLE orders ALTER user_id SET NOT NULL, ALTER note TYPE text, ALTER type SET DEFAULT 1;
