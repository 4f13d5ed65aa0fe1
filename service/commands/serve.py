"""`hyans serve`."""

from typing import Annotated

import typer

from service.commands.flags import Device, ModelFlag, ThreadsFlag
from service.loading import loading


def serve(
    host: Annotated[
        str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="0 takes a free one.", show_default="8000")
    ] = None,
    model: ModelFlag = None,
    thesaurus: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=PATH",
            help="Offer subjects from this thesaurus: a SKOS file, Annif's TSV or CSV, a list of "
            "labels, or a folder from `hyans learn`. May be repeated.",
            show_default="none",
        ),
    ] = None,
    redis_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="Cache in this Redis. Give a URL with a password as `HYANS_REDIS_URL`, "
            "since other users can read a command line.",
            show_default="an in-process cache",
        ),
    ] = None,
    device: Annotated[
        Device | None,
        typer.Option(help="Where the model runs. `cuda` never falls back.", show_default="auto"),
    ] = None,
    threads: ThreadsFlag = None,
    cors_origin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="URL",
            help="Let web pages on this origin call the API. May be repeated.",
            show_default="none",
        ),
    ] = None,
) -> None:
    """Serve keyphrases and subjects over HTTP.

    Every flag is also a variable (`HYANS_PORT`), as are the API key (`HYANS_API_KEY`) and the
    limits that `/info` lists (`HYANS_MAX_BODY_BYTES`). The variable of a repeated flag lists its
    values between commas.
    """
    with loading():
        from service.api.server import run_server
        from service.api.settings import load_settings

    settings = load_settings(
        host=host,
        port=port,
        model=model,
        thesaurus=thesaurus or None,
        redis_url=redis_url,
        device=device,
        threads=threads,
        cors_origin=cors_origin or None,
    )
    run_server(settings)
