"""The web application."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from seamline.errors import SeamlineError
from seamline.server.api import api_routes
from seamline.server.guard import Guard
from seamline.server.limits import MAX_UPLOAD_BYTES
from seamline.server.page import FILE_ROUTE, page_routes
from seamline.server.service import Service
from seamline.version import __version__


def create_app(service: Service | None = None, *, loopback: bool = True) -> FastAPI:
    """The page and the API. With `loopback`, only this machine's own names are answered."""
    service = service or Service()
    app = FastAPI(
        title="Seamline",
        version=__version__,
        # The interactive docs load scripts from the network, and telemetry would record texts.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={
            RequestValidationError: _malformed,
            SeamlineError: _mistaken,
            400: _unparsable,
        },
    )
    app.include_router(api_routes(service))
    app.include_router(page_routes(service))
    app.mount("/static", StaticFiles(packages=[("seamline.server", "static")]))
    app.add_middleware(
        Guard,
        loopback=loopback,
        body_limits={FILE_ROUTE: MAX_UPLOAD_BYTES},
    )
    return app


async def _malformed(request: Request, error: RequestValidationError) -> JSONResponse:
    """One line, in place of FastAPI's list, which repeats the whole input."""
    reasons = []
    for problem in error.errors()[:5]:
        if problem["type"] == "json_invalid":
            reasons.append(f"The body is not valid JSON, at character {problem['loc'][1]}.")
        elif len(problem["loc"]) == 1:
            reasons.append('Send an object, such as {"text": "..."}, as application/json.')
        else:
            field = str(problem["loc"][1])[:50].encode(errors="replace").decode()
            reasons.append(f"{field}: {problem['msg']}.")
    return JSONResponse({"detail": " ".join(reasons)}, 422)


async def _mistaken(request: Request, error: SeamlineError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 422)


async def _unparsable(request: Request, error: Exception) -> JSONResponse:
    """FastAPI's own answer to undecodable bytes is a bare 400."""
    return JSONResponse({"detail": "The body is not valid JSON in UTF-8."}, 422)
