/** The bar across the top. */

import { onChange } from "../changes.js";
import { openHelp } from "../dialogs/help.js";
import { openMenu } from "../dialogs/menu.js";
import { byId, fill, icon, iconButton, redraw, setAttributes } from "../dom.js";
import { prefer, preferences } from "../preferences.js";
import { session } from "../session.js";
import { capitalised } from "../words.js";
import { openRecords } from "./records.js";

export const showHelp = () => openHelp(session.state);

const records = iconButton("log", "Scores and moves", openRecords);
const mute = iconButton("sound", "Mute", toggleMute);

records.id = "open-records";
fill(
  byId("links"),
  records,
  mute,
  iconButton("help", "Help", showHelp),
  iconButton("menu", "Menu", openMenu),
);
renderMute();
onChange(renderMute);

export function renderBar({ game: { lesson, view }, rules, retry }) {
  const target = view.rules.target_score;
  const about = target ? `Round ${view.round} · to ${target}` : `${capitalised(rules)} rules`;
  const aside = lesson ? "Guided round" : "Retry · not counted";
  byId("about").textContent = retry ? aside : about;
}

export function toggleMute() {
  prefer({ muted: !preferences.muted });
}

function renderMute() {
  setAttributes(mute, { "aria-pressed": preferences.muted });
  redraw(mute, preferences.muted ? "muted" : "sound", icon);
}
