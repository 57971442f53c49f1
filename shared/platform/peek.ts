/** The first pieces of a stream, up to `size` or more in all, and the whole stream again. */
export async function peek<Piece extends { length: number }>(
  stream: AsyncIterable<Piece>,
  size: number,
): Promise<[Piece[], AsyncGenerator<Piece>]> {
  const iterator = stream[Symbol.asyncIterator]()
  const head: Piece[] = []
  let fault: unknown
  for (let length = 0; length < size; ) {
    const next = await iterator.next().catch((error) => {
      // What came before a break is still good.
      if (length === 0) throw error
      fault = error
    })
    if (!next || next.done) break
    head.push(next.value)
    length += next.value.length
  }
  async function* replay() {
    try {
      yield undefined
      yield* head
      if (fault) throw fault
      yield* { [Symbol.asyncIterator]: () => iterator }
    } finally {
      await iterator.return?.()
    }
  }
  // A generator that has not been started would skip its `finally`, and leave the file open.
  const whole = replay()
  await whole.next()
  return [head, whole as AsyncGenerator<Piece>]
}
