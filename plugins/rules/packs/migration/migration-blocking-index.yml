id: migration-blocking-index
severity: warning
message: Building this index blocks writes to the table
note: >-
  PostgreSQL holds back every insert, update and delete until the index is built, which on a large
  table is an outage. Use `CREATE INDEX CONCURRENTLY`, in a migration that has no transaction.
metadata:
  class: unsafe-migration
  tests: skip
  bad:
    - |
      CREATE INDEX orders_user ON orders (user_id);
    - |
      CREATE INDEX orders_user ON orders (user_id);
      CREATE UNIQUE INDEX orders_number ON orders (number);
  good:
    - |
      CREATE INDEX CONCURRENTLY orders_user ON orders (user_id);
    - |
      CREATE TABLE IF NOT EXISTS "orders" (user_id bigint);
      CREATE UNIQUE INDEX orders_user ON public.orders (user_id);
    - |
      PRAGMA foreign_keys = ON;
      CREATE INDEX orders_user ON orders (user_id);
