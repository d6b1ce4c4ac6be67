"""Refunds for orders that have been paid."""

from decimal import Decimal

from shop.errors import RefundError
from shop.payments import gateway


def refundable(order) -> Decimal:
    """What is left of the payment after earlier refunds."""
    return order.total - sum(refund.amount for refund in order.refunds)


def is_settled(order) -> bool:
    return refundable(order) == 0


def refund(order, amount: Decimal):
    """Pay a part of the order back to the customer's card."""
    if amount <= 0:
        raise RefundError("a refund must be positive")
    if amount > order.total:
        raise RefundError("the refund exceeds what was paid")
    receipt = gateway.refund(order.payment_id, amount)
    order.refunds.append(receipt)
    return receipt
