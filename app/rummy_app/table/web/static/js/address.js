/**
 * Keeps the page's address on whatever is in front, so that Back and a reload can return to it.
 * It is all in the fragment, which needs nothing of the host that serves the files.
 */

/** Browsers ignore a page that rewrites its address hundreds of times in a few seconds. */
const REWRITE_MS = 150;

/** From the front to the back. */
const layers = { review: null, dialog: null, screen: null };
let following = false;
let resting = null;

/** The parts of the address, such as `["statistics", "gin"]`, and what was `held` with it. */
function readAddress() {
  return { parts: location.hash.slice(1).split("/"), held: history.state };
}

/** `parts` is null for a layer that is shut, or has no address. `held` is too big for one. */
export function setAddress(layer, parts, held = null) {
  layers[layer] = parts && { parts, held };
  queueMicrotask(write);
}

/** Call `show` now and after each Back or Forward. What it opens adds nothing to the history. */
export function followAddress(show) {
  const follow = () => {
    following = true;
    show(readAddress());
    write();
    following = false;
  };
  addEventListener("popstate", follow);
  follow();
}

/** Another screen is a new entry in the history, and a step within one is not. */
function write() {
  const { parts = [""], held = null } = Object.values(layers).find(Boolean) ?? {};
  const shown = readAddress().parts;
  if (parts.join("/") === shown.join("/")) return;
  const url = location.pathname + location.search + (parts[0] && `#${parts.join("/")}`);
  if (following) history.replaceState(held, "", url);
  else if (parts[0] !== shown[0]) history.pushState(held, "", url);
  else if (resting === null) {
    history.replaceState(held, "", url);
    resting = setTimeout(() => {
      resting = null;
      write();
    }, REWRITE_MS);
  }
}
