/** Stores in memory that count what is done to them. */
export function countingStores() {
  const counts = { bytes: 0, open: 0 };
  const createStore = () => {
    let bytes = Buffer.alloc(0);
    counts.open++;
    return {
      append(more) {
        bytes = Buffer.concat([bytes, more]);
        counts.bytes += more.length;
      },
      read: (into, position) => into.set(bytes.subarray(position, position + into.length)),
      close: () => counts.open--,
    };
  };
  return { counts, createStore };
}
