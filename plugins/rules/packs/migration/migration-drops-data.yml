id: migration-drops-data
# It is often meant, and only the author knows.
severity: warning
message: This migration destroys data
note: >-
  No rollback brings the rows back, and code that still reads them fails while the release rolls
  out. Ship the code that stops using them first, and make sure of a backup.
metadata:
  class: unsafe-migration
  tests: skip
  bad:
    - |
      ALTER TABLE users DROP COLUMN email;
    - |
      -- +goose Up
      drop table if exists public."orders" cascade;
      -- +goose Down
      DROP TABLE carts;
    - |
      INSERT INTO notes VALUES ('it''s; fine');
      DELETE FROM sessions;
    - |
      TRUNCATE audit_log
  good:
    - |
      -- The column goes in the next release, once nothing reads it.
      ALTER TABLE users ALTER COLUMN email DROP NOT NULL;
    - |
      /* DROP TABLE users; */ -- DROP TABLE users;
      INSERT INTO notes VALUES ('a; DROP TABLE users;');
      CREATE FUNCTION reset() RETURNS void AS $body$ BEGIN NULL; TRUNCATE carts; END $body$;
      DELETE FROM sessions WHERE expired;
      DROP TABLE tmp_import;
      ALTER TABLE users DROP CONSTRAINT users_email_key;
    - |
      CREATE TABLE new_users (id integer);
      INSERT INTO new_users SELECT id FROM users;
      DROP TABLE users;
      ALTER TABLE new_users RENAME TO users;
    - |
      -- migrate:up
      ALTER TABLE users ADD COLUMN age integer;
      -- migrate:down
      DROP TABLE carts;
