/** A room's code and link, to pass to friends. */

import { menu } from "./api.js";
import { button, html } from "./dom.js";

export function invitation(code) {
  const value = new URL(`?room=${code}`, publicAddress()).href;
  const link = html("input", { type: "text", readonly: true, "aria-label": "Link", value });
  const copy = button("Copy", async () => {
    link.select();
    // The clipboard interface exists only over HTTPS and on this computer.
    if (navigator.clipboard) await navigator.clipboard.writeText(value);
    else document.execCommand("copy");
    copy.textContent = "Copied";
  });
  return html(
    "div.invitation",
    {},
    html("p", {}, html("small", {}, "Room code"), html("strong.code", {}, code)),
    html("div.field", {}, link, copy),
    isLocal() && !menu.invite_url && onlyHere(),
  );
}

function onlyHere() {
  const advice = "Only this computer can open the link. To let others in, start with ";
  return html("p.note", {}, advice, html("code", {}, "rummy play --host 0.0.0.0"));
}

function isLocal() {
  return ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
}

function publicAddress() {
  return (isLocal() && menu.invite_url) || location.href;
}
