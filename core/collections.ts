/** A map's value for a key, which is made and put there if it has none. */
export function entryOf<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  create: () => NoInfer<Value>,
): Value {
  const value = map.get(key) ?? create();
  map.set(key, value);
  return value;
}

/** Maps one item after another, so that only one is being worked on at a time. */
export async function mapInTurn<Item, Value>(
  items: Iterable<Item> | AsyncIterable<Item>,
  transform: (item: Item) => Value | Promise<Value>,
): Promise<Value[]> {
  const values: Value[] = [];
  for await (const item of items) values.push(await transform(item));
  return values;
}
