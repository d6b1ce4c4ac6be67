import { reserve } from "./checkout";

it.only("reserves nothing for an empty cart", async () => {
  const stock = { reserve: jest.fn() };
  await reserve({ items: [] }, stock);
  expect(stock.reserve).not.toHaveBeenCalled();
});
