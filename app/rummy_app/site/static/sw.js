/** Keeps one export for play with no network. The export defines VERSION and FILES above. */

const { scope } = registration;
const PAGE = `${scope}index.html`;
// Sites on one host share their caches, so each one's begin with its own address.
const OWN_CACHES = `rummy ${scope} `;
const CACHE = OWN_CACHES + VERSION;
const ADDRESSES = FILES.map((file) => scope + file);

addEventListener("install", (event) => event.waitUntil(keepEverything()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("fetch", (event) => {
  const [asked] = event.request.url.split(/[?#]/);
  const address = asked === scope ? PAGE : asked;
  if (ADDRESSES.includes(address)) event.respondWith(keptOrFetched(address, event.request));
});

/** If any file is missing, as in the middle of an upload, the last export stays. */
async function keepEverything() {
  const cache = await caches.open(CACHE);
  const others = ADDRESSES.filter((address) => address !== PAGE);
  await cache.addAll(others.map((address) => new Request(address, { cache: "no-cache" })));
  const page = await (await fetch(PAGE, { cache: "reload" })).text();
  if (!page.includes(VERSION)) throw new Error("index.html is from another export");
  // Made anew, since some hosts redirect index.html, and a page may not be answered with that.
  await cache.put(PAGE, new Response(page, { headers: { "Content-Type": "text/html" } }));
  await skipWaiting();
}

async function takeOver() {
  const isOld = (name) => name.startsWith(OWN_CACHES) && name !== CACHE;
  await Promise.all((await caches.keys()).filter(isOld).map((name) => caches.delete(name)));
  await clients.claim();
}

async function keptOrFetched(address, request) {
  return (await caches.match(address, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}
