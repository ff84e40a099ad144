"""`rummy export`."""

from pathlib import Path
from typing import Annotated

import typer


def export(
    bot: Annotated[
        str,
        typer.Argument(
            metavar="BOT", help="A learned bot: a name, a file, a run folder or module:factory@run."
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Ends in .onnx or .safetensors; with --to, a folder."),
    ] = None,
    environment: Annotated[
        str | None, typer.Option(help="Whose observations a model takes: rummy-v1 has house rules.")
    ] = None,
    check: Annotated[
        Path | None,
        typer.Option(metavar="MODEL", help="Write nothing, but compare this ONNX file with BOT."),
    ] = None,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="js|c|site", help="An npm package, a C library or a static site, with the game."
        ),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(
            metavar="TRIPLE", help="For --to c, such as arm64-apple-ios; else this machine."
        ),
    ] = None,
) -> None:
    """Write a learned bot for a page or a program, as an ONNX model, or as a bot file."""
    import rummy_training
    from rummy_env import RummyError

    if check is not None:
        if any(option is not None for option in (out, environment, to, target)):
            raise RummyError(
                "--check writes nothing, so it takes neither --out nor --environment, nor --to"
            )
        result = rummy_training.check_export(bot, check)
        if not result.passed:
            raise RummyError(f"{check}: {result}")
        print(f"{check}: {result}")
    elif out is None:
        where = "FILE" if to is None else "DIR"
        raise RummyError(f"give --out {where} to write the bot, or --check MODEL to test a model")
    elif to is None:
        for path in rummy_training.export(bot, out, environment=environment, target=target):
            print(f"Wrote {path} ({path.stat().st_size / 1000:,.0f} kB)")
    else:
        _export_folder(bot, out, to, environment, target)


def _export_folder(
    bot: str, out: Path, to: str, environment: str | None, target: str | None
) -> None:
    from rummy_agents.export import check_options, export
    from rummy_env._support.checks import one_of

    next_steps = {
        "js": f'Use it by `npm install {out.absolute()}`, or import its "index.js".',
        "c": "Try it there with `cc example.c rummy.o -lm -o example && ./example`.",
        "site": f"Put it on any file host, or try `python -m http.server -d {out}`.",
    }
    to = one_of("format", to, next_steps)
    check_options(to, environment, target)
    if to == "site":
        from rummy_app.site import export_site

        paths = export_site(bot, out)
    else:
        if to == "c":
            print("Compiling the engine, which takes about a minute.", flush=True)
        paths = export(bot, out, to=to, target=target)
    size = sum(path.stat().st_size for path in paths)
    print(f"Wrote {out} ({len(paths)} files, {size / 1000:,.0f} kB)")
    if target is None:
        print(next_steps[to])
