/**
 * Keeping the site for play with no network. That fetches all of the bot's networks, so it waits
 * until it can delay nobody: for the first move, or for the player to pause or look away.
 */

const IDLE_MS = 5000;

let timer;
let asked = false;

export async function keepForOffline() {
  if (asked) return;
  asked = true;
  try {
    await navigator.serviceWorker.register("sw.js");
  } catch {
    // Browsers refuse over plain HTTP, and some in a frame or a private window. The game plays on.
  }
}

/** A kept site starts from the cache. Once a new export is there whole, the page moves to it. */
async function followExports({ serviceWorker }) {
  if (!serviceWorker?.controller) return;
  serviceWorker.addEventListener("controllerchange", () => location.reload()); // the game is saved
  await (await serviceWorker.ready).update();
}

function waitForAPause() {
  clearTimeout(timer);
  timer = setTimeout(keepForOffline, IDLE_MS);
}

for (const type of ["pointermove", "pointerdown", "keydown"])
  addEventListener(type, waitForAPause, true);
document.addEventListener("visibilitychange", keepForOffline);
waitForAPause();
followExports(navigator).catch(() => {}); // with no network, the kept export stays
