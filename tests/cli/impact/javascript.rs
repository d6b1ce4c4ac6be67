//! Broken callers in JavaScript and TypeScript.

use super::{check, passes, removes, resigns};

#[test]
#[rustfmt::skip]
fn es_modules() {
    check(&[
        removes("through a barrel", "
== lib/price.ts
-export function net(x: number) {}
+export function gross(x: number) {}
== lib/index.ts
export * from './price.js';
== cart.tsx
import { net } from './lib';
"),
        removes("no longer exported, by an alias", r#"
== tsconfig.json
{ /* paths */ "compilerOptions": { "paths": { "@/*": ["./src/*"], } } }
== src/price.ts
-export type Price = number;
+type Price = number;
== app/cart.ts
import type { Price } from '@/price';
"#),
        removes("a line of an export list", "
== price.js
const net = 1, gross = 2, [exports] = parse();
export {
-  net,
  gross,
};
== cart.js
import * as price from './price';
console.info(price.net);
"),
        removes("a deleted default export", "
== Badge.jsx
-export default function Badge() {}
== cart.jsx
import Tag from './Badge';
"),
        removes("a named export that became the default", "
== cart.ts
-export class Cart {}
+export default class Cart {}
== till.ts
import { Cart } from './cart';
"),
        passes("a default export that a namespace does not use", "
== price.ts
export const net = 1;
-export default net;
== cart.ts
import * as price from './price';
console.info(price.net);
"),
        passes("a class under its old name", "
== cart.ts
-export class Cart { add() {} }
+class Basket { add() {} }
+export { Basket as Cart };
== till.ts
import { Cart } from './cart';
new Cart().add();
"),
        passes("moved within a barrel", "
== lib/price.ts
-export function net(x: number) {}
+export const zero = 0;
== lib/tax.ts
export const rate = 1;
+export function net(x: number) {}
== lib/index.ts
export * from './price';
export * from './tax';
== cart.ts
import { net } from './lib';
"),
        passes("a re-export, and a move to TypeScript", "
== price.js
-export function net(x) {}
+export { net } from 'money';
== tax.js
-export const rate_§ = 1;
== tax.ts
+export const rate_§ = 1;
== cart.js
import { net } from './price';
import { rate_§ } from './tax.js';
"),
        passes("a default class under a new name", "
== cart.ts
-export default class Cart§ {
+export default class Basket§ {
  settle() {}
}
== legacy.ts
export class Cart§ {}
== till.ts
import Cart§ from './cart';
new Cart§().settle();
"),
        passes("a method that became a parameter of the constructor", "
== cart.ts
export class Cart§ {
-  settle() {}
+  constructor(public settle = () => {}) {}
}
== till.ts
import { Cart§ } from './cart';
new Cart§().settle();
"),
    ]);
}

#[test]
#[rustfmt::skip]
fn commonjs() {
    check(&[
        removes("a property", "
== price.js
-exports.net = function (x) {};
+exports.gross = function (x) {};
== cart.js
const price = require('./price');
price.net(1);
"),
        removes("an object", "
== price.js
function net(x) {}
-module.exports = { net };
+module.exports = { gross: net };
== cart.js
const { net } = require('./price');
"),
        passes("a spread, and a use that is tested", "
== price.js
-module.exports = { net() {} };
+module.exports = { ...require('money') };
== tax.js
-exports.flush = () => {};
+exports.rate = 1;
== cart.js
const { net } = require('./price');
const tax = require('./tax');
if (tax.flush) tax.flush();
"),
        passes("a property of `exports` beside a function of its name", "
== price.js
function net§(x) { return x; }
-exports.net§ = function (x) { return net§(x); };
+exports.net§ = function (x, tax) { return net§(x) + tax; };
"),
        passes("a renamed property with a default", "
== price.js
-exports.net§ = 1;
+exports.gross = 1;
== cart.js
const { net§: amount = 0 } = require('./price');
"),
    ]);
}

#[test]
#[rustfmt::skip]
fn arguments() {
    check(&[
        resigns("a required parameter", "
== price.ts
-export const net = (x: number) => x;
+export const net = (x: number, tax: number) => x;
== cart.ts
import { net as n } from './price';
n(1);
"),
        resigns("a method of a default export", "
== cart.ts
export default class Cart {
-  add(x: number) {}
+  add() {}
}
== till.ts
import Cart from './cart';
const basket = new Cart();
basket.add(1);
"),
        resigns("a parameter that untyped code computes with", "
== price.js
-export function net(x) { return x; }
+export function net(x, tax) { return x + tax; }
== cart.js
import { net } from './price.js';
net(1);
"),
        resigns("untyped parameters that move up", "
== price.js
-module.exports = function (db, x) { return x; };
+module.exports = function (x) { return x; };
== cart.js
const net = require('./price');
net(db, 1);
"),
        passes("what untyped code can do without", "
== price.js
-export function net(x) { return x; }
+export function net(x, options) { return options ? x + options.tax : x; }
-export function gross(x, unused) { return x; }
+export function gross(x) { return x; }
== cart.js
import { net, gross } from './price.js';
net(1), gross(1, 2);
"),
        passes("overloads, spreads and shadows", "
== price.ts
-export function net(x: number) {}
+export function net(x: number): void;
+export function net(x: number, tax: number): void;
+export function net(x: number, tax?: number) {}
-export function gross(x: number) {}
+export function gross(x: number, tax: number) {}
== cart.ts
import { net, gross } from './price';
net(1), gross(...pair);
export const total = (gross: Function) => gross(1);
"),
        passes("a parameter that only some paths compute with", "
== price.js
-export const net = (x) => x;
+export const net = (x, taxed, tax) => taxed ? x + tax : x;
== tax.js
-export function gross(x) { return x; }
+export function gross(x, taxed, tax) { if (!taxed) return x; return x + tax; }
== fee.js
-export function fee(x) { return x; }
+export function fee(x, rates) { return x.taxed && rates.high; }
== sum.js
-export function sum(x) { return x; }
+export function sum(x, rates) { for (const extra of x.extras) rates.add(extra); }
== cart.js
import { net } from './price.js';
import { gross } from './tax.js';
import { fee } from './fee.js';
import { sum } from './sum.js';
net(1), gross(1), fee(1), sum(1);
"),
        resigns("an arrow function, in its own file", "
== price.ts
-export const net§ = (x: number) => x;
+export const net§ = (x: number, tax: number) => x;
export const one = net§(1);
"),
        passes("a surplus argument from untyped code", "
== price.ts
-export function net§(x: number, unused: number) {}
+export function net§(x: number) {}
== cart.js
import { net§ } from './price';
net§(1, 2);
"),
        resigns("typed parameters that move up under untyped code", "
== price.ts
-export function net§(db: Db, x: number) {}
+export function net§(x: number) {}
== cart.js
import { net§ } from './price';
net§(db, 2);
"),
    ]);
}

#[test]
#[rustfmt::skip]
fn files_that_a_bundler_picks() {
    check(&[
        passes("split for iOS and Android", "
== price.ts
-export function net§() {}
== price.ios.ts
+export function net§() {}
== price.android.ts
+export function net§() { return 1 }
== cart.ts
import { net§ } from './price';
"),
        passes("an index split for native and web", "
== price/index.ts
-export function net§() {}
== price/index.native.ts
+export function net§() {}
== price/index.web.ts
+export function net§() { return 1 }
== cart.ts
import { net§ } from './price';
"),
        passes("became a Vue component", "
== badge.js
-export default { name: '§' }
== badge.vue
+<script>export default { name: '§' }</script>
== cart.js
import Badge from './badge';
"),
        removes("only its test is left", "
== price.ts
-export function net§() {}
== price.test.ts
export {};
== cart.ts
import { net§ } from './price';
"),
        resigns("a class under another name, whose method has a namesake", "
== cart.ts
export class Cart {
-  settle§(x: number) {}
+  settle§(x: number, y: number) {}
}
== index.ts
export { Cart as Basket } from './cart';
== other.ts
export function wrap() {
  function settle§() {}
}
== till.ts
import { Basket } from './index';
new Basket().settle§(1);
"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_call_in_a_file_that_never_parsed_is_no_definition() {
    check(&[
        removes("a call remains", "
== hooks.ts
-export const memo§ = (x) => x
export const id = () => memo§(1)
function odd() { let a: = 1 }
== use.ts
import { memo§ } from './hooks'
"),
    ]);
}
