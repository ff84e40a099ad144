/** Opens the screen that an address names. With none, it is the player's table or the deal. */

import { followAddress } from "./address.js";
import { offers } from "./api.js";
import { closeAddressedDialog } from "./dialogs/dialog.js";
import { openGames } from "./dialogs/games.js";
import { openStatistics } from "./dialogs/statistics.js";
import { closeReview, reopenReview } from "./review/review.js";

const DIALOGS = { games: openGames, statistics: openStatistics };

/** `showBehind` gets the address's first part, and shows the screen under any dialog or review. */
export function followAddresses(showBehind) {
  followAddress(({ parts: [name, ...details], held }) => {
    showBehind(name);
    if (name === "review" && offers("review")) return reopenReview(details, held);
    closeReview();
    if (Object.hasOwn(DIALOGS, name)) DIALOGS[name](...details);
    else closeAddressedDialog();
  });
}
