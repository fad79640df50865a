/** An unbounded FIFO queue for one consumer. */
export class AsyncQueue<Item> implements AsyncIterable<Item> {
  readonly #items: Item[] = [];
  #end: { error: unknown } | undefined;
  #wakeConsumer = () => {};

  get isEmpty(): boolean {
    return this.#items.length === 0;
  }

  /** Append `item`, unless the queue is closed. */
  push(item: Item): void {
    if (this.#end) return;
    this.#items.push(item);
    this.#wakeConsumer();
  }

  /** End the iteration after the queued items, throwing `error` if given. The first call wins. */
  close(error?: unknown): void {
    this.#end ??= { error };
    this.#wakeConsumer();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Item> {
    while (!this.isEmpty || !this.#end) {
      if (this.isEmpty) {
        await new Promise<void>((resolve) => {
          this.#wakeConsumer = resolve;
        });
      } else {
        yield this.#items.shift() as Item;
      }
    }
    if (this.#end.error) throw this.#end.error;
  }
}
