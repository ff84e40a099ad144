"""The npm package: the sources in `js/`, the prebuilt module, the engine's tables and a bot."""

import base64
import gzip
import hashlib
import json
import re
from typing import Any

import numpy as np

import rummy_env
from rummy_agents.bots.learned.bot_file import BotFile
from rummy_agents.bots.loading import BotLike
from rummy_agents.bots.rules.bot import RULE_BOTS
from rummy_agents.export.portable.bot import exported_bot, networks_in_use
from rummy_agents.export.portable.bot_calls import as_words, room_for
from rummy_agents.export.portable.errors import ERRORS
from rummy_agents.export.portable.interface import OUTCOMES, STRUCTS
from rummy_agents.export.portable.module import MODULE
from rummy_agents.export.portable.position_calls import RESTOCK, SEEN_DRAW
from rummy_env._support.files import shipped
from rummy_env.engine.bits import LANE, SUITS
from rummy_env.engine.knock import KNOCK_KINDS
from rummy_env.engine.rule_fields import HOUSE_RULES, RULE_SPECS
from rummy_env.engine.state import MAX_PLAYERS
from rummy_env.events import ENDINGS, PHASES
from rummy_env.notation.cards import CARD_NAMES
from rummy_env.notation.moves import ACTION_NAMES, names_in_order
from rummy_env.positions.format import VIEW_FORMAT
from rummy_env.transcripts.transcript import MAX_MOVES, MAX_NAME, RECORD_FORMAT

_GENERATED = "// Written by `rummy export`.\n"


def package_files(bot: BotLike) -> dict[str, bytes]:
    """The package's files, by their relative paths."""
    name, file = exported_bot(bot)
    networks, urls = {}, []
    for index in networks_in_use(file):
        # Compressed here, since many hosts leave binary files as they are. The digest in its name
        # keeps a browser from using an earlier export's.
        content = gzip.compress(as_words(file, [index]), mtime=0)
        path = f"networks/{index}-{hashlib.sha256(content).hexdigest()[:8]}.bin"
        networks[path] = content
        urls.append(f'  [{index}, new URL("./{path}", import.meta.url)],\n')
    data = json.dumps(_tables() | {"bot": _bot(name, file)}, separators=(",", ":"))
    # As text, the module needs no fetch and no await, so any bundler and any worker can take it.
    module = base64.b64encode(MODULE.read_bytes()).decode()
    texts = {
        "package.json": json.dumps(_manifest(name), indent=2) + "\n",
        "data.js": f"{_GENERATED}export const DATA = {data};\n"
        f"export const NETWORK_URLS = new Map([\n{''.join(urls)}]);\n",
        "module.js": f'{_GENERATED}export const MODULE = "{module}";\n',
    }
    sources = {path.name: path.read_bytes() for path in sorted((shipped("js") / "src").iterdir())}
    return sources | {path: text.encode() for path, text in texts.items()} | networks


def _manifest(name: str) -> dict[str, Any]:
    return {
        "name": "-".join(["rummy", *re.findall("[a-z0-9]+", name.lower())])[:100],
        "version": rummy_env.__version__,
        "description": f"Classic Rummy and Gin, with the trained bot {name}",
        "type": "module",
        "types": "./index.d.ts",
        "exports": {".": {"types": "./index.d.ts", "default": "./index.js"}},
        "sideEffects": False,
        "engines": {"node": ">=20.16"},
    }


def _bot(name: str, file: BotFile) -> dict[str, Any]:
    routes = np.frombuffer(as_words(file, ()), "<i4").tolist()
    return {"name": name, "routes": routes, "room": room_for(file)}


def _tables() -> dict[str, Any]:
    """All that the JavaScript knows of the game."""
    return {
        "cards": CARD_NAMES,
        "places": [names_in_order(1 << place)[0] for place in range(SUITS * LANE)],
        "actions": ACTION_NAMES,
        "rules": {
            name: {"default": spec.default, "low": spec.low, "high": spec.high}
            | {"choices": spec.choices or None, "house": name in HOUSE_RULES}
            for name, spec in RULE_SPECS.items()
        },
        "presets": {name: rules.to_dict() for name, rules in rummy_env.PRESETS.items()},
        "max_players": MAX_PLAYERS,
        "observation_sizes": rummy_env.OBSERVATION_SIZES,
        "phases": PHASES,
        "endings": ENDINGS,
        "knock_kinds": KNOCK_KINDS,
        "outcomes": OUTCOMES,
        "rule_bots": RULE_BOTS,
        "restock_event": RESTOCK,
        "seen_draw_event": SEEN_DRAW,
        "view_format": VIEW_FORMAT,
        "record": {"format": RECORD_FORMAT, "max_moves": MAX_MOVES, "longest_name": MAX_NAME},
        "errors": {code: sentence for code, (_, sentence) in ERRORS.items()},
        "structs": {name: _layout(dtype) for name, dtype in STRUCTS.items()},
    }


def _layout(struct: np.dtype[Any]) -> dict[str, Any]:
    fields = {
        name: {"offset": offset, "type": kind.base.name, "size": kind.base.itemsize}
        | {"count": kind.itemsize // kind.base.itemsize}
        for name, (kind, offset, *_) in (struct.fields or {}).items()
    }
    return {"size": struct.itemsize, "fields": fields}
