"""Every refusal is one line: in OpenAI's layout for errors, which its clients show as it is, or as a page."""

import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel
from starlette.exceptions import HTTPException as AnyHTTPException
from starlette.requests import HTTPConnection

from earmark.errors import EarmarkError, InputError, OptionError, one_line
from earmark.web.site import site_page
from earmark.web.uploads import with_shown_names

UNEXPECTED = "an unexpected error, which the server's log describes"
_PATH = re.compile(r"(?<![^\s(])(?:/|[A-Za-z]:\\)\S|'/[^\s/']+/")  # bare, in brackets, or as Python quotes it


class Reason(BaseModel):
    message: str
    type: str
    param: str | None = None
    code: str | None = None


class Refusal(BaseModel):
    error: Reason


def refusal(request: HTTPConnection, status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    if "text/html" in request.headers.get("accept", "") and request.scope.get("method") == "GET":
        return site_page("refusal", "earmark", {"status": status, "message": message}, status=status, headers=headers)
    reason = Reason(message=message, type="server_error" if status >= 500 else "invalid_request_error")
    return JSONResponse(Refusal(error=reason).model_dump(), status, headers)


def names_a_path(line: str) -> bool:
    return bool(_PATH.search(line))


def client_line(error: EarmarkError, names: Mapping[Path, str] | None = None) -> str:
    """A fault of the server's own that names one of its files goes to its log, and not to the client."""
    line = with_shown_names(one_line(error), names or {})
    if isinstance(error, InputError | OptionError) or not names_a_path(line):
        return line
    logging.getLogger(__name__).error(line)
    return "a model or a folder of the server's is at fault: its log says which, and what to do"


def too_busy(message: str) -> HTTPException:
    return HTTPException(429, message, {"Retry-After": "10"})


def first_fault(faults: Sequence[Any]) -> str:
    """One line from pydantic's list."""
    where = ".".join(str(part) for part in faults[0]["loc"] if part != "body") or "the body"
    unknown = faults[0]["type"] == "extra_forbidden"
    return f"{where}: {'not an option that a request can set' if unknown else faults[0]['msg']}"


def explain_errors(app: FastAPI) -> None:
    @app.exception_handler(AnyHTTPException)
    def refused(request: Request, error: AnyHTTPException) -> Response:
        return refusal(request, error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    def malformed(request: Request, error: RequestValidationError) -> Response:
        return refusal(request, 400, first_fault(error.errors()))

    @app.exception_handler(EarmarkError)
    def failed(request: Request, error: EarmarkError) -> Response:
        return refusal(request, 400 if isinstance(error, InputError | OptionError) else 500, client_line(error))

    @app.exception_handler(Exception)
    def broke(request: Request, error: Exception) -> Response:
        return refusal(request, 500, UNEXPECTED)  # and the error is raised again, for the log
