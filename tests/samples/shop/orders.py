"""Part of a small shop, with mistakes for squad-host to find."""


def find_orders(db, customer):
    return db.execute(f"SELECT * FROM orders WHERE customer = '{customer}'").fetchall()


def count_orders(db, customer):
    return db.execute("SELECT count(*) FROM orders WHERE customer = ?", (customer,)).fetchone()


def refund(order, amount):
    if amount > order.total:
        ValueError("the refund is larger than the order")
    order.total -= amount
