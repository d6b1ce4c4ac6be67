//! Access checks, tests, lockfiles and migrations.

use super::{check, check_apart, flags, passes};

#[test]
#[rustfmt::skip]
fn access_checks() {
    check_apart(&[
        flags("removed-authorization", "a decorator", "
== views.py
-@login_required
def invoices(request): pass
"),
        flags("removed-authorization", "a middleware", "
== app.js
-app.get('/invoices', requireAuth, list);
+app.get('/invoices', list);
"),
        flags("removed-authorization", "a condition", "
== views.py
def wipe(user):
-    if not user.is_admin:
-        raise Forbidden()
    drop()
"),
        passes("replaced", r#"
== views.py
-@login_required
+@permission_required("billing")
def invoices(request): pass
"#),
        passes("gone with its view", "
== views.py
import os
-@login_required
-def invoices(request): pass
"),
        passes("moved to the router", "
== routes.js
-router.get('/invoices', requireAuth, list);
+router.get('/invoices', list);
== app.js
+app.use(requireAuth);
app.use(router);
"),
        flags("removed-authorization", "a middleware for every route", "
== app.js
-app.use(requireAuth);
app.get('/invoices', list);
"),
    ]);
}

#[test]
#[rustfmt::skip]
fn tests_and_assertions() {
    check_apart(&[
        flags("removed-test", "a test", "
== price.py
def refund(x): return x
== test_price.py
from price import refund
-def test_refund():
-    assert refund(5) == 5
"),
        flags("removed-test", "a Rust test beside its code", "
== src/lib.rs
fn refund(x: u8) -> u8 { x }
#[cfg(test)]
mod tests {
-    #[test]
-    fn refunds() {
-        assert_eq!(super::refund(5), 5);
-    }
}
"),
        flags("removed-assertion", "an assertion", "
== price.js
export const refund = (x) => x;
== price.test.js
it('refunds', () => {
  expect(refund(5)).toBe(5);
-  expect(refund(0)).toBe(0);
});
"),
        passes("an assertion that was there twice", "
== price.py
def refund(x): return x
== test_price.py
def test_refund():
    assert refund(5) == 5
-    assert refund(5) == 5
"),
        flags("skipped-test", "a skip", "
== price.test.js
-it('refunds', () => {});
+it.skip('refunds', () => {});
"),
        flags("skipped-test", "a skip in Go", r#"
== price_test.go
package shop
func TestRefund(t *testing.T) {
+	t.Skip("flaky")
}
"#),
        passes("a skip with a condition, and a new skipped test", r#"
== test_price.py
+@pytest.mark.skipif(WINDOWS, reason="fork")
def test_refund(): pass
+@pytest.mark.skip
+def test_later(): pass
"#),
        passes("a moved test", "
== price.py
def refund(x): return x
== test_price.py
from price import refund
-def test_refund():
-    assert refund(5) == 5
== test_till.py
from price import refund
+def test_refund_is_whole():
+    assert refund(5) == 5
"),
        passes("gone with its code", "
== price.py
-def refund(x): return x
== test_price.py
-from price import refund
-def test_refund():
-    assert refund(5) == 5
"),
        flags("skipped-test", "a skip that wraps", r#"
== test_price.py
+@pytest.mark.skip(
+    reason="It fails at times"
+)
def test_refund(): pass
"#),
    ]);
}

#[test]
#[rustfmt::skip]
fn lockfiles() {
    check(&[
        flags("stale-lockfile", "npm, in a workspace", r#"
== package-lock.json
{"packages": {"web": {}}}
== web/package.json
{"dependencies": {
+  "left-pad": "^1.3.0"
}}
"#),
        passes("a script, and a package outside the workspace", r#"
== package-lock.json
{"packages": {"": {}}}
== package.json
{"scripts": {
+  "lint": "eslint"
}}
== example/package.json
{"dependencies": {
+  "left-pad": "^1.3.0"
}}
"#),
        passes("a lockfile that changed", r#"
== yarn.lock
# yarn lockfile v1
+# Changed.
== package.json
{"dependencies": {
+  "left-pad": "^1.3.0"
}}
"#),
        flags("stale-lockfile", "a crate beyond what is locked", r#"
== Cargo.lock
[[package]]
name = "log"
version = "0.4.20"
== Cargo.toml
[dependencies]
-log = "0.4"
+log = { version = "0.5" }
"#),
        passes("a crate within what is locked", r#"
== Cargo.lock
[[package]]
name = "log"
version = "0.4.20"
== Cargo.toml
[dependencies]
-log = "0.4"
+log = { version = "0.4.8", features = ["std"] }
"#),
        flags("stale-lockfile", "uv", r#"
== uv.lock
version = 1
== pyproject.toml
[project]
dependencies = [
+  "httpx>=0.27",
]
"#),
        flags("stale-lockfile", "a Go module with no sum", "
== go.sum
example.com/a v1.0.0 h1:x
== go.mod
-require example.com/a v1.0.0
+require example.com/a v1.1.0
"),
        passes("a Go module that became direct", "
== go.sum
example.com/a v1.0.0 h1:x
== go.mod
-require example.com/a v1.0.0 // indirect
+require example.com/a v1.0.0
"),
        flags("stale-lockfile", "a gem", r#"
== Gemfile.lock
DEPENDENCIES
  rack (~> 2.0)
== Gemfile
-gem "rack", "~> 2.0"
+gem "rack", "~> 3.0"
"#),
    ]);
}

#[test]
#[rustfmt::skip]
fn migrations() {
    check(&[
        flags("edited-migration", "a column", "
== db/migrations/0001_users.sql
-CREATE TABLE users (id int);
+CREATE TABLE users (id int, name text);
"),
        passes("comments and layout", r#"
== db/migrations/0001_users.sql
-create table users (id int);
+/* Everyone. */ CREATE TABLE users (
+  id int -- The key.
+);
== shop/migrations/0001_initial.py
-operations = [Create('user')]
+operations = [
+    Create("user"),  # The first.
+]
"#),
        passes("annotations", "
== migrations/0001_initial.py
+from typing import Any
-def fill(apps, editor):
+def fill(apps: Any, editor: Any) -> None:
    pass
"),
        passes("a sweep", "
== migrations/1.sql
-SELECT old;
+SELECT new;
== migrations/2.sql
-SELECT old;
+SELECT new;
== migrations/3.sql
-SELECT old;
+SELECT new;
== migrations/4.sql
-SELECT old;
+SELECT new;
"),
        passes("a new migration, and a helper", "
== migrations/0002_names.sql
+CREATE TABLE names (id int);
== migrations/env.py
-target = None
+target = models
"),
        passes("an import and a header that wrap", "
== migrations/0001_initial.py
-from django.db import migrations, models
+from django.db import (
+    migrations,
+    models,
+)
-def fill(apps, editor):
+def fill(
+    apps, editor
+):
    pass
"),
        passes("a docstring after a comment", r#"
== migrations/0001_initial.py
# Licensed as the project is.
-"""Add users."""
+"""Add the users."""
operations = []
"#),
        passes("a comment after an escaped quote", r#"
== migrations/0001_initial.py
label = 'user\'s'
-# First.
+# The first.
operations = []
"#),
        passes("a sweep of numbered folders", "
== migrations/1_a/up.sql
-SELECT old;
+SELECT new;
== migrations/2_b/up.sql
-SELECT old;
+SELECT new;
== migrations/3_c/up.sql
-SELECT old;
+SELECT new;
== migrations/4_d/up.sql
-SELECT old;
+SELECT new;
"),
    ]);
}
