"""The pages around the reader, which share a bar and a style."""

from collections.abc import Mapping
from pathlib import Path

from fastapi.responses import HTMLResponse

from earmark.page.document import render_document

ASSETS = Path(__file__).parent / "assets"


def site_page(
    name: str,
    title: str,
    data: object = None,
    *,
    script_sources: str = "",
    status: int = 200,
    headers: Mapping[str, str] | None = None,
) -> HTMLResponse:
    document = render_document(
        title,
        parts=[ASSETS / "bar.html", ASSETS / f"{name}.html"],
        styles=[ASSETS / "site.css", ASSETS / f"{name}.css"],
        script=ASSETS / f"{name}.js",
        script_sources=script_sources,
        policy="connect-src 'self'",
        data=data,
    )
    return HTMLResponse(document, status, headers)
