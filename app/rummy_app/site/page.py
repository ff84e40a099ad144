"""The site's page, and what a phone needs to install it."""

import json
import re
from collections.abc import Iterable

from rummy_app.site.icons import FELT, icon

_MANIFEST = "manifest.json"  # every file host knows this ending
_ICONS = {size: f"icon-{size}.png" for size in (192, 512)}
_FROM_DISK = """<script>
      if (location.protocol === "file:")
        onload = () => (document.body.textContent =
          "This page needs a web server. In its folder, try: python -m http.server");
    </script>"""


def page(template: str, folder: str, assets: Iterable[str]) -> bytes:
    """The front end's page, with its files moved into `folder`."""
    moved = re.sub(r'\b(href|src)="(?!#)', rf'\1="{folder}/', template)
    # Without these, each level of imports would cost a round trip.
    modules = (name for name in assets if name.endswith(".js"))
    additions = [
        f'<link rel="manifest" href="{_MANIFEST}" />',
        f'<link rel="apple-touch-icon" href="{_ICONS[192]}" />',
        *(f'<link rel="modulepreload" href="{folder}/{name}" />' for name in modules),
        f'<script type="module" src="{folder}/js/local/offline.js"></script>',
        _FROM_DISK,
    ]
    head = "".join(f"  {line}\n  " for line in additions)
    marked = moved.replace("<html", "<html data-site", 1)  # storage.js looks for this
    return marked.replace("</head>", f"{head}</head>", 1).encode()


def installing_files() -> dict[str, bytes]:
    """The manifest and its icons. Their addresses outlast an export, as an installed app needs."""
    manifest = {
        "name": "Rummy",
        "start_url": "index.html",
        "scope": "./",
        "display": "standalone",
        "background_color": FELT,
        "icons": [
            {"src": name, "sizes": f"{size}x{size}", "type": "image/png", "purpose": "any maskable"}
            for size, name in _ICONS.items()
        ],
    }
    icons = {name: icon(size) for size, name in _ICONS.items()}
    return {_MANIFEST: json.dumps(manifest, indent=2).encode(), **icons}
