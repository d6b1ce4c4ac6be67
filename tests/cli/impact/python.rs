//! Broken callers in Python.

use super::{check, passes, removes, resigns};

#[test]
#[rustfmt::skip]
fn names_are_followed_through_imports() {
    check(&[
        removes("an alias", "
== price.py
-def net(x): pass
+def gross(x): pass
== cart.py
from price import net as n
"),
        removes("a method of a class that can be pickled", "
== reply.py
class Reply:
    def __setstate__(self, state):
        for name in state: setattr(self, name, state[name])
-    def raw_§(self): pass
== use.py
from reply import Reply
Reply().raw_§()
"),
        removes("a deleted file", "
== shop/price.py
-def net_§(x): pass
== shop/cart.py
from . import price
price.net_§(1)
"),
        removes("a moved file", "
== price.py
-def moved_§(x): return x
== money/price.py
+def moved_§(x): return x
== cart.py
from price import moved_§
"),
        removes("an export of a package", "
== src/shop/__init__.py
-from .price import net
+VERSION = 1
== src/shop/price.py
def net(x): pass
== tests/test_price.py
import shop
shop.net(1)
"),
        passes("a module that became a package", "
== price.py
-def net_§(x): pass
== price/__init__.py
+from .net import *
== price/net.py
+def net_§(x): pass
== cart.py
from price import net_§
"),
        passes("a namesake, a local and a string", r#"
== price.py
-def net(x): pass
+def gross(x): pass
== fish.py
def net(x): pass
== cart.py
import price
from fish import net
def total(price): return price.net(net("price.net(1)"))
"#),
        passes("guarded uses", r#"
== price.py
-def net(x): pass
+def gross(x): pass
== cart.py
try:
    from price import net
except ImportError:
    net = None
== till.py
import price
if hasattr(price, "net"): price.net(1)
"#),
        passes("a module that makes up names", "
== price.py
-def net(x): pass
+def __getattr__(name): pass
== cart.py
from price import net
"),
        passes("a copy that gave way to the library", "
== requirements.txt
flask
+six
== six.py
-def iter_§(x): pass
== cart.py
from six import iter_§
"),
        passes("the standard library beside a namesake", "
== shop/__init__.py
VERSION = 1
== shop/json.py
-def dumps(x): pass
+def encode(x): pass
== shop/cart.py
from json import dumps
"),
        passes("a module that moved, and that its package still offers", "
== shop/__init__.py
# The shop.
+from .money import price
== shop/price.py
-def net_§(x): pass
== shop/money/price.py
+def net_§(x): pass
== cart.py
from shop import price
price.net_§(1)
"),
        removes("a deleted module that its package still imports", "
== shop/__init__.py
from . import price
== shop/price.py
-def net_§(x): pass
== cart.py
from shop import price
price.net_§(1)
"),
    ]);
}

#[test]
#[rustfmt::skip]
fn calls_are_held_against_parameters() {
    check(&[
        resigns("a keyword, through a re-export", "
== shop/__init__.py
from .price import net
== shop/price.py
-def net(x, tax=0): pass
+def net(x, rate=0): pass
== cart.py
from shop import net
net(1, tax=2)
"),
        resigns("a parameter on its own line", "
== price.py
def net(
    x,
+    tax,
): pass
== cart.py
from price import net
net(1)
"),
        resigns("a constructor", "
== price.py
class Price:
-    def __init__(self, x): pass
+    def __init__(self, *, x): pass
== cart.py
from price import Price
Price(1)
"),
        passes("spreads, decorators and variants", "
== price.py
-def net(x): pass
+def net(x, tax): pass
@inject
-def gross(x): pass
+def gross(x, db): pass
if OLD:
-    def tare(x): pass
+    def tare(x, y): pass
else:
    def tare(x): pass
== cart.py
from price import net, gross, tare
net(*pair), gross(1), tare(1)
"),
    ]);
}

#[test]
#[rustfmt::skip]
fn methods_need_a_receiver_that_fits() {
    check(&[
        removes("a typed receiver", "
== cart.py
class Cart:
-    def add(self, x): pass
+    def put(self, x): pass
== till.py
from cart import Cart
def ring(basket: Cart): basket.add(1)
"),
        resigns("an heir", "
== cart.py
class Cart§:
-    def total_§(self): pass
+    def total_§(self, tax): pass
== gift.py
from cart import Cart§
class Gift§(Cart§):
    def show(self): return self.total_§()
"),
        removes("a receiver named like its class", "
== cart.py
class Cart:
-    def total_§(self): pass
+    def other(self): pass
== till.py
def ring(cart): cart.total_§()
"),
        removes("an imported instance", "
== cart.py
class Cart:
-    def total_§(self): pass
+    def other(self): pass
current_cart = Cart()
== till.py
from cart import current_cart
current_cart.total_§()
"),
        passes("an inherited method", "
== base.py
class Base§:
    def total_§(self): pass
== cart.py
from base import Base§
class Cart(Base§):
-    def total_§(self): pass
+    pass
== till.py
from cart import Cart
Cart().total_§()
"),
        passes("a stub that heirs fill in", "
== cart.py
class Cart:
-    def price_§(self): raise NotImplementedError
    def total(self): return self.price_§()
class Gift(Cart):
    def price_§(self): return 0
"),
        passes("a base from a library", "
== cart.py
class Cart(models.Model):
-    def full_clean(self): pass
+    pass
== till.py
from cart import Cart
Cart().full_clean()
"),
        passes("receivers of other types", "
== cart.py
class Cart:
-    def add(self, x): pass
-    def send_§(self): self.client.send_§()
+    pass
== till.py
from cart import Cart
def ring(seen, client): seen.add(1), client.send_§()
"),
        resigns("a method called `default`, of an optional receiver", "
== shop/__init__.py
from .basket import Cart§
== shop/basket.py
class Cart§:
-    def default(self): pass
+    def default(self, x): pass
== till.py
from shop import Cart§
def ring(found: Optional[Cart§]): found.default()
"),
    ]);
}

#[test]
#[rustfmt::skip]
fn source_roots_and_standard_modules() {
    check(&[
        passes("a package under another root", "
== shop§/__init__.py
-VERSION = '§'
== shop§/price.py
-def net_§(x): pass
== python/shop§/__init__.py
+VERSION = '§'
== python/shop§/price.py
+def net_§(x): pass
== tests/test_price.py
from shop§.price import net_§
"),
        passes("a root of plain modules, rewritten as it moved", "
== src/price§.py
-def net_§(x): pass
== backend/src/price§.py
+def net_§(amount, rate=1): return amount * rate
== tests/test_price.py
from price§ import net_§
"),
        removes("a package that moved into another", "
== shop§/__init__.py
-# §
== shop§/price.py
-def net_§(x): pass
== mall/__init__.py
# The mall.
== mall/shop§/__init__.py
+# §
== mall/shop§/price.py
+def net_§(x): pass
== tests/test_price.py
from shop§.price import net_§
"),
        passes("a module that shadowed a standard one", "
== json.py
-def dumps(x): return '§'
== cart.py
import json
json.dumps(1)
"),
        removes("a module of a package, named like a standard one", "
== shop/__init__.py
# The shop.
== shop/types.py
-class Cart§: pass
== shop/cart.py
from .types import Cart§
"),
    ]);
}
