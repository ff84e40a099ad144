/** The table screen: redraws its parts when the server's state or the selection changes. */

import { byId, showScreen } from "../dom.js";
import { screenChanged } from "../presses.js";
import { on, session } from "../session.js";
import { playTune } from "../sound.js";
import { clearToast, placeToast } from "../toast.js";
import { renderActions } from "./actions.js";
import { askAboutClaims } from "./admitting.js";
import { renderBar } from "./bar.js";
import { renderClock } from "./clock.js";
import { renderCoach } from "./coach.js";
import { renderDeadwood } from "./deadwood.js";
import { enableDragging } from "./drag.js";
import { followEnding } from "./ending.js";
import { markDrawn, renderHand } from "./hand.js";
import { renderHandover } from "./handover.js";
import { enableKeys } from "./keys.js";
import { renderMelds } from "./melds.js";
import { withMotion } from "./motion.js";
import { announce, newsBetween, sourceOf } from "./news.js";
import { renderOpponents } from "./opponents.js";
import { dealOf } from "./order.js";
import { renderPiles } from "./piles.js";
import { renderRecords } from "./records.js";
import { onSelection, select, selection } from "./selection.js";
import { renderStatus } from "./status.js";
import { enableTapping } from "./tap.js";

const SHOW_SELECTION = [
  renderCoach,
  renderHand,
  renderDeadwood,
  renderMelds,
  renderPiles,
  renderStatus,
  renderActions,
];
const SHOW_GAME = [renderBar, renderOpponents, renderRecords, renderClock, renderHandover];

enableKeys();
enableTapping();
enableDragging();
onSelection(() => SHOW_SELECTION.forEach((render) => render(session.state)));
on("hint", (hint) => {
  clearToast(); // which would cover it
  select(hint.cards, hint);
});
on("refused", () => playTune("refused"));

export function showTable(state, before) {
  const { game } = state;
  const news = newsBetween(before, state);
  const moved = state.version !== before?.version;
  const sameDeal = before?.game && dealOf(before.game) === dealOf(game);
  const kept = sameDeal ? selection.cards.filter((card) => game.view.hand.includes(card)) : [];
  if (news.drawn || game.view.phase === "draw") markDrawn(news.drawn);
  if (moved && before?.game?.can_move && !game.standing_in) clearToast();
  if (!sameDeal) screenChanged();

  showScreen("table").dataset.version = state.version;
  if (!sameDeal) for (const id of ["hand", "melds", "discards"]) byId(id).replaceChildren();
  const redraw = () => {
    SHOW_GAME.forEach((render) => render(state));
    select(kept, moved ? null : selection.hint);
  };
  withMotion(redraw, (card) => sourceOf(card, news));
  placeToast();
  announce(state, news);
  followEnding(state, before);
  askAboutClaims(state);
}
