"""Part of a small shop, with mistakes for squad-host to find."""


def add_item(item, basket=[]):
    basket.append(item)
    return basket


def refund(order, amount):
    assert (amount <= order.total, "the refund is larger than the order")
    order.total -= amount
