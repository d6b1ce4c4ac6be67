import type { Cart, Stock } from "./types";

export async function reserve(cart: Cart, stock: Stock): Promise<void> {
  cart.items.forEach(async (item) => {
    await stock.reserve(item.sku, item.quantity);
  });
}
