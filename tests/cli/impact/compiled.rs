//! Broken callers in Go, Rust, Java, C, C# and PHP.

use super::{check, passes, removes, resigns};

#[test]
#[rustfmt::skip]
fn go() {
    check(&[
        removes("another package", r#"
== go.mod
module example.com/shop
== price/price.go
package price
-func Net(x int) {}
+func Gross(x int) {}
== main.go
package main
import p "example.com/shop/price"
func main() { p.Net(1) }
"#),
        resigns("a method in the same package", "
== cart.go
package shop
type Cart struct{}
-func (c *Cart) Add(x int) {}
+func (c *Cart) Add(x, count int) {}
== till.go
package shop
func ring(c *Cart) { c.Add(1) }
"),
        passes("a variant, a builtin and forwarded results", "
== price.go
package shop
-func net(x int) {}
-func min(a, b int) int { return a }
-func total() int { return 1 }
+func total() (int, error) { return 1, nil }
-func pay(x int) {}
+func pay(x int, err error) {}
== price_linux.go
+package shop
+func net(x int) {}
== till.go
package shop
func ring() { net(min(1, 2)); pay(total()) }
"),
        passes("a promoted method", "
== cart.go
package shop
type Cart struct{ sync.Mutex }
-func (c *Cart) TryLock() bool { return true }
== till.go
package shop
func ring(c *Cart) { c.TryLock() }
"),
        removes("a method of an interface", "
== cart.go
package §
type Cart interface {
	Add(x int)
-	Wipe()
}
== till.go
package §
func ring(c Cart) { c.Wipe() }
"),
    ]);
}

#[test]
#[rustfmt::skip]
fn rust() {
    check(&[
        removes("a path from the crate, in a macro", "
== src/lib.rs
mod cart;
mod price;
== src/price.rs
-pub fn net(x: u8) {}
+pub fn gross(x: u8) {}
== src/cart.rs
fn total() { assert_eq!(crate::price::net(1), ()); }
"),
        resigns("a constructor, from another crate", r#"
== Cargo.toml
[package]
name = "my-shop"
== src/lib.rs
mod cart;
pub use cart::*;
== src/cart.rs
pub struct Cart;
impl Cart {
-    pub fn new() -> Self { Cart }
+    pub fn new(size: u8) -> Self { Cart }
}
== tests/ring.rs
use my_shop::{Cart};
fn ring() { Cart::new(); }
"#),
        removes("through a crate that gathers others", r#"
== Cargo.toml
[dependencies]
all = { path = "all" }
== src/main.rs
fn main() { all::price::net(1); }
== all/Cargo.toml
[package]
name = "all"
[dependencies]
shop-price = { version = "1", path = "../price" }
== all/src/lib.rs
pub extern crate shop_price as price;
== price/Cargo.toml
[package]
name = "shop-price"
== price/src/lib.rs
-pub fn net(x: u8) {}
+pub fn gross(x: u8) {}
"#),
        passes("a re-export, a variant and a derive", "
== src/lib.rs
mod cart;
mod price;
== src/price.rs
-pub fn net(x: u8) {}
+pub use money::net;
#[cfg(unix)]
-pub fn tax() {}
+pub fn tax(rate: u8) {}
#[cfg(windows)]
pub fn tax() {}
+#[derive(new)]
pub struct Price;
-impl Price { pub fn new() {} }
== src/cart.rs
use super::price::{self, Price, net};
fn total() { price::tax(); Price::new(); }
"),
        passes("a file that no module declares", "
== src/lib.rs
mod price;
-mod cart;
== src/price.rs
-pub fn net(x: u8) {}
+pub fn gross(x: u8) {}
== src/cart.rs
use crate::price::net;
"),
        passes("a module that became a folder", "
== src/lib.rs
mod price;
use price::net_§;
== src/price.rs
-pub fn net_§(x: u8) {}
== src/price/mod.rs
+pub fn net_§(x: u8) {}
"),
        passes("a module that moved, and is re-exported in a list", "
== src/lib.rs
mod cart;
mod money;
-mod price;
+pub use money::{price, tax};
== src/money.rs
pub mod tax;
+pub mod price;
== src/price.rs
-pub fn net_§() {}
== src/money/price.rs
+pub fn net_§() {}
== src/cart.rs
use crate::price::net_§;
"),
        passes("a module that now comes from a glob", "
== src/lib.rs
mod cart;
-mod price;
+pub use money::*;
== src/price.rs
-pub fn net_§() {}
== src/cart.rs
use crate::price::net_§;
"),
        removes("a deleted module that no glob supplies", "
== src/lib.rs
mod cart;
-mod price;
pub use cart::*;
== src/price.rs
-pub fn net_§() {}
== src/cart.rs
use crate::price::net_§;
"),
    ]);
}

#[test]
#[rustfmt::skip]
fn java() {
    check(&[
        removes("a deleted class", "
== shop/Price§.java
-package shop;
-public class Price§ {}
== till/Till.java
package till;
import shop.Price§;
class Till {}
"),
        resigns("an overload", "
== Cart§.java
class Cart§ {
  void add(int x) {}
-  void add(int x, int count) {}
}
== Till.java
class Till { Cart§ basket; void ring() { basket.add(1, 2); } }
"),
        removes("a static import", "
== shop/Prices§.java
package shop;
public class Prices§ {
-  public static int net(int x) { return x; }
}
== Till.java
import static shop.Prices§.*;
class Till { int total = net(1); }
"),
        passes("a nested class that moved out", "
== Cart§.java
class Cart§ {
-  static class Line§ {}
  Object first() { return new Line§(); }
}
== Line§.java
+class Line§ {}
"),
        passes("pulled up, and a namesake", "
== Base§.java
class Base§ {
+  void add(int x) {}
}
== Cart§.java
class Cart§ extends Base§ {
-  void add(int x) {}
-  void wipe() {}
}
== Till.java
class Till { void ring(Cart§ cart, Screen screen) { cart.add(1); screen.wipe(); } }
"),
        resigns("a first constructor", "
== Cart§.java
class Cart§ {
+  Cart§(int size) {}
  int size;
}
== Till.java
class Till { Object basket = new Cart§(); }
"),
    ]);
}

#[test]
#[rustfmt::skip]
fn c_csharp_and_php() {
    check(&[
        resigns("a C function", r#"
== price.c
#include "price.h"
-int net_§(int x) { return x; }
+int net_§(int x, int tax) { return x; }
== cart.c
#include "price.h"
int total(void) { return net_§(1); }
"#),
        passes("a C function that became a macro", r#"
== price.h
+#define net_§(x) (x)
== price.c
#include "price.h"
-int net_§(int x) { return x; }
== cart.c
#include "price.h"
int total(void) { return net_§(1); }
"#),
        resigns("a named argument in C#", "
== Price.cs
namespace Shop;
static class Price§ {
-  public static int Net(int x, int tax = 0) => x;
+  public static int Net(int x, int rate = 0) => x;
}
== Till.cs
namespace Shop.Tills;
class Till { int Ring() { return Price§.Net(1, tax: 2); } }
"),
        passes("a partial class in C#", "
== Cart.cs
partial class Cart§ {
-  public void Wipe() {}
}
== Till.cs
class Till { void Ring(Cart§ cart) { cart.Wipe(); } }
"),
        passes("a C# method that became an extension", "
== Cart.cs
class Cart§ {
-  public void Wipe() {}
}
== Extensions.cs
+static class Extensions { public static void Wipe(this Cart§ cart) {} }
== Till.cs
class Till { void Ring(Cart§ cart) { cart.Wipe(); } }
"),
        removes("a PHP method", r#"
== Cart.php
<?php namespace Shop;
class Cart§ {
-  public function wipe() {}
}
== Till.php
<?php use Shop\Cart§;
function ring(Cart§ $basket) { $basket->wipe(); }
"#),
        passes("surplus arguments and magic in PHP", r#"
== Cart.php
<?php namespace Shop;
class Cart§ {
-  public static function of($x, $unused) {}
+  public static function of($x) {}
-  public function wipe() {}
+  public function __call($name, $arguments) {}
}
== Till.php
<?php function ring(\Shop\Cart§ $cart) { $cart->wipe(); \Shop\Cart§::of(1, 2); }
"#),
    ]);
}

#[test]
#[rustfmt::skip]
fn go_callers_in_other_modules() {
    check(&[
        passes("a published version", r#"
== go.mod
module example.com/§
== price/price.go
package price
-func Net(x int) {}
+func Gross(x int) {}
== tools/go.mod
module example.com/tools§
require example.com/§ v1.0.0
== tools/main.go
package main
import "example.com/§/price"
func main() { price.Net(1) }
"#),
        removes("replaced by this copy", r#"
== go.mod
module example.com/§
== price/price.go
package price
-func Net(x int) {}
+func Gross(x int) {}
== tools/go.mod
module example.com/tools§
require example.com/§ v1.0.0
replace example.com/§ => ../
== tools/main.go
package main
import "example.com/§/price"
func main() { price.Net(1) }
"#),
        removes("in one workspace", r#"
== go.work
use (
	.
	./tools
)
== go.mod
module example.com/§
== price/price.go
package price
-func Net(x int) {}
+func Gross(x int) {}
== tools/go.mod
module example.com/tools§
require example.com/§ v1.0.0
== tools/main.go
package main
import "example.com/§/price"
func main() { price.Net(1) }
"#),
        passes("left out of the workspace", r#"
== go.work
use .
== go.mod
module example.com/§
== price/price.go
package price
-func Net(x int) {}
+func Gross(x int) {}
== tools/go.mod
module example.com/tools§
require example.com/§ v1.0.0
== tools/main.go
package main
import "example.com/§/price"
func main() { price.Net(1) }
"#),
    ]);
}

#[test]
#[rustfmt::skip]
fn php_ignores_case() {
    check(&[
        passes("a method and a function", r"
== User.php
<?php
namespace §;
class User {
-    public function fullName($a) {}
+    public function fullname($a) {}
}
-function loadUser() {}
+function loaduser() {}
== main.php
<?php
namespace §;
$user = new User();
$user->fullName(loadUser());
"),
    ]);
}

#[test]
#[rustfmt::skip]
fn rust_edits_that_text_cannot_rule_out() {
    check(&[
        resigns("a parameter after a closure's", "
== src/lib.rs
-fn net_§<F: Fn(u8)>(f: F) {}
+fn net_§<F: Fn(u8)>(f: F, x: u8) {}
fn total() { net_§(drop) }
"),
        removes("a function from a glob, after a trait's implementation", "
== src/lib.rs
mod cart;
mod price;
== src/price.rs
impl Clone for Price {
    fn clone(&self) -> Self { Price }
}
-pub fn net_§() {}
== src/cart.rs
use crate::price::*;
fn total() { for _ in 0..net_§() {} }
"),
    ]);
}

#[test]
#[rustfmt::skip]
fn embedded_types_and_constants_hide_only_what_they_may_supply() {
    check(&[
        removes("beside an embedded type", "
== a.go
package §
type Group struct{}
type Engine struct { Group }
-func (e *Engine) check§() {}
== b.go
package §
func run(e *Engine) { e.check§() }
"),
        passes("moved to the embedded type", "
== a.go
package §
type Group struct{}
type Engine struct { Group }
-func (e *Engine) check§() {}
== group.go
+package §
+func (g *Group) check§() {}
== b.go
package §
func run(e *Engine) { e.check§() }
"),
        removes("through a constant", "
== Lookups.java
package §;
public class Lookups {
    public static final Lookups INSTANCE = new Lookups();
-    public int decodeBase§() { return 1; }
}
== Use.java
package §;
class Use { int run() { return Lookups.INSTANCE.decodeBase§(); } }
"),
    ]);
}

#[test]
#[rustfmt::skip]
fn rust_modules_are_found_as_cargo_finds_them() {
    check(&[
        passes("a module called `build`, beside one that moved up", "
== src/lib.rs
mod commands;
+mod price;
== src/commands/mod.rs
mod build;
-mod price;
== src/commands/price.rs
-pub fn net_§() {}
== src/price.rs
+pub fn net_§() {}
== src/commands/build.rs
-use super::price::net_§;
+use crate::price::net_§;
"),
        passes("a module that is commented out", "
== src/lib.rs
mod price;
// mod cart;
== src/price.rs
-pub fn net_§() {}
+pub fn gross() {}
== src/cart.rs
use crate::price::net_§;
"),
        removes("beside a variable called `path`", r#"
== src/main.rs
mod price;
fn main() { let path = "prices"; price::net_§(path); }
== src/price.rs
-pub fn net_§(x: &str) {}
+pub fn gross(x: &str) {}
"#),
        passes("a module whose file is named by an attribute", r#"
== src/main.rs
#[path = "money.rs"]
mod price;
fn main() { price::net_§(); }
== src/price.rs
-pub fn net_§() {}
+pub fn gross() {}
"#),
        removes("a dependency with a table of its own", r#"
== Cargo.toml
[dependencies.price]
path = "price"
== src/main.rs
fn main() { price::net_§(); }
== price/Cargo.toml
[package]
name = "price"
== price/src/lib.rs
-pub fn net_§() {}
+pub fn gross() {}
"#),
        removes("a dependency from the workspace", r#"
== till/Cargo.toml
[dependencies]
price.workspace = true
== till/src/main.rs
fn main() { price::net_§(); }
== price/Cargo.toml
[package]
name = "price"
== price/src/lib.rs
-pub fn net_§() {}
+pub fn gross() {}
"#),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_call_counts_only_if_it_reaches_the_method() {
    check(&[
        resigns("through a pointer in Rust", "
== src/lib.rs
pub struct Price§;
impl Price§ {
-    pub fn add(&self) {}
+    pub fn add(&self, x: u8) {}
}
fn show(shared: &Arc<Price§>) { shared.add() }
"),
        passes("a method of Java's `Optional`", "
== Cart§.java
class Cart§ {
-  boolean isEmpty() { return true; }
}
== Till.java
class Till { boolean ring(Optional<Cart§> found) { return found.isEmpty(); } }
"),
        removes("a Go type called `Box`", "
== box.go
package §
type Box[T any] struct{}
-func (b *Box[T]) Wipe() {}
== till.go
package §
func ring(b *Box[int]) { b.Wipe() }
"),
        passes("a method that `Display` also gives", "
== src/lib.rs
pub struct Price§;
impl Price§ {
-    pub fn to_string(&self) -> String { String::new() }
}
impl Display for Price§ {
    fn fmt(&self, f: &mut Formatter) -> Result { Ok(()) }
}
fn show(price: &Price§) -> String { price.to_string() }
"),
        passes("a C# method that became a local function", "
== Cart.cs
class Cart§ {
  void Ring() {
    Wipe§();
+    void Wipe§() {}
  }
-  void Wipe§() {}
}
"),
        passes("an abstract PHP method that an interface also has", "
== Wipes.php
<?php namespace §;
interface Wipes§ { public function wipe(); }
== Cart.php
<?php namespace §;
abstract class Cart§ implements Wipes§ {
-  abstract public function wipe();
}
== Till.php
<?php namespace §;
function ring(Cart§ $basket) { $basket->wipe(); }
"),
    ]);
}
