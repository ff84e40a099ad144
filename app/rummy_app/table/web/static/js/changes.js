/** One signal for "what a panel shows may have changed", so that no panel keeps its own list. */

const listeners = [];
let due = false;

export const onChange = (listener) => listeners.push(listener);

/** The listeners run once, when the work in hand is done. */
export function changed() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    for (const listener of listeners) listener();
  });
}
