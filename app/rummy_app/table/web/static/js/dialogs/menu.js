/** The table's settings, and the ways out of a game. */

import { menu } from "../api.js";
import { button, html } from "../dom.js";
import { countdownField, labelled, option, select, toggle } from "../fields.js";
import { invitation } from "../invitation.js";
import { prefer, preferences } from "../preferences.js";
import { request, session } from "../session.js";
import { dealAnew, leaveTable } from "../table/leaving.js";
import { capitalised } from "../words.js";
import { openDialog } from "./dialog.js";
import { openStatistics } from "./statistics.js";

export function openMenu() {
  const { code, devices, in_charge, is_host, rules, seats, settings } = session.state;
  const body = [
    (devices > 1 || seats.some(({ open }) => open)) && invitation(code),
    html("fieldset.rows", { disabled: !is_host }, tableSettings(settings)),
    !is_host && html("p.note", {}, "Only the host can change those."),
    toggle("Four-colour suits", preferences.fourColours, (fourColours) => prefer({ fourColours })),
  ];
  const actions = [
    button("Statistics", () => openStatistics(rules)),
    in_charge && button("New deal", dealAnew),
    button("Leave", leaveTable),
  ];
  openDialog({ name: "menu", title: "This table", body, actions });
}

function tableSettings(settings) {
  const paces = menu.paces.map((pace) => option(pace, capitalised(pace), settings.pace));
  const setPace = (pace) => {
    prefer({ pace });
    request("settings", { pace });
  };
  return [
    countdownField(settings.countdown, (countdown) => request("settings", { countdown })),
    labelled("Bots’ pace", select(paces, setPace)),
    toggle("Hints", settings.hints, (hints) => request("settings", { hints })),
  ];
}
