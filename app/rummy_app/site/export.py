"""Putting a site together: the front end, a table that runs in the page, and the bot."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from rummy_agents.bots.loading import BotLike
from rummy_agents.export.portable.bot import exported_bot
from rummy_agents.export.portable.folder import check_folder, write_folder
from rummy_agents.export.portable.javascript import package_files
from rummy_app.site.page import installing_files, page
from rummy_app.site.wording import wording
from rummy_app.table import web
from rummy_app.table.lineup import STAND_IN, Lineup
from rummy_app.table.web.messages import MAX_NAME_LENGTH, MAX_RECORD_MOVES, PACES, Message
from rummy_app.table.web.setup import Menu
from rummy_env import Rules

_FRONT_END = Path(web.__file__).with_name("static")
_OWN = Path(__file__).with_name("static")
"""Laid over the front end, so that its `connection.js` and `routes.js` replace the server's."""


def export_site(bot: BotLike, out: str | os.PathLike[str]) -> tuple[Path, ...]:
    """Write a static site on which one person plays this bot and the rule bots.

    Args:
        bot: A learned bot with the built-in network: a name, a file or a run folder.
        out: The site's folder. An earlier export there is replaced.

    Returns:
        The files that were written.
    """
    check_folder(Path(out))
    package = {
        f"js/rummy/{name}": content
        for name, content in package_files(bot).items()
        if name.endswith((".js", ".bin"))
    }
    menu = _menu(exported_bot(bot)[0])
    exported = {
        "MENU": menu,
        "WORDING": wording(menu),
        "PACES": PACES,
        "STAND_IN": STAND_IN,
        "MAX_RECORD_MOVES": MAX_RECORD_MOVES,
    }
    assets = _files_in(_FRONT_END) | _files_in(_OWN) | package
    assets["js/local/exported.js"] = _constants(exported, "export const")
    template, worker = assets.pop("index.html").decode(), assets.pop("sw.js")
    files = installing_files()
    # Each export's files have addresses of their own, so that no cache can mix two exports.
    version = _digest(assets | files | {"index.html": page(template, "", assets)})
    files |= {f"{version}/{name}": content for name, content in assets.items()}
    files["index.html"] = page(template, version, assets)
    files["sw.js"] = _constants({"VERSION": version, "FILES": list(files)}, "const") + worker
    return write_folder(Path(out), files)


def _menu(bot: str) -> Message:
    """The server's menu, with this bot and the rule bots, and nothing that needs a server."""
    menu = Menu(Lineup(), Rules()).to_dict()
    shipped = {entry["name"]: entry for entry in menu["bots"] if entry["group"] != "rule"}
    rule_bots = [entry for entry in menu["bots"] if entry["group"] == "rule"]
    # A file may be called anything, but a seat's name must fit a phone and a record.
    title = "".join(filter(str.isprintable, bot))[:MAX_NAME_LENGTH].strip() or "Bot"
    exported = shipped.get(bot, {"name": bot, "title": title, "group": "own"})
    usual = menu["usual"] | {"opponents": [bot] * len(menu["usual"]["opponents"])}
    bots = [exported, *rule_bots]
    return menu | {"bots": bots, "usual": usual, "offers": [], "guided_rounds": []}


def _files_in(folder: Path) -> dict[str, bytes]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _constants(values: Mapping[str, object], keyword: str) -> bytes:
    lines = (f"{keyword} {name} = {json.dumps(value)};\n" for name, value in values.items())
    return "".join(lines).encode()


def _digest(files: Mapping[str, bytes]) -> str:
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return hashlib.sha256(json.dumps(digests).encode()).hexdigest()[:10]
