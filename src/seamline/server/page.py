"""The live page and the routes that only it calls."""

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import HTMLResponse

from seamline.analysis import Checker
from seamline.formats.documents import SUFFIXES, read_document
from seamline.records import Move
from seamline.reports.html import render, render_report
from seamline.seams.moves import apply_move
from seamline.server.editable import editable_text
from seamline.server.limits import MAX_UPLOAD_BYTES, require_within_limit
from seamline.server.schemas import Body, Name, Text
from seamline.server.service import Service
from seamline.text.parse import parse

FILE_ROUTE = "/page/file"


class Draft(Body):
    """Marks come first, because they are quick. `complete` adds moves and the prediction."""

    text: Text
    complete: bool = False
    per: Name | None = None


class ReportRequest(Body):
    text: Text
    name: Name | None = None


class MoveRequest(Body):
    text: Text
    sentence: int
    to: int | None


def page_routes(service: Service) -> APIRouter:
    """The page at /, and its helpers under /page."""
    router = APIRouter(include_in_schema=False)
    checker = Checker(language=service.language, fast=service.fast, remember=True)
    # The page holds one text, so a model of pairs is served by the API alone.
    scorer = service.scorer if service.scorer is not None and not service.scorer.pairs_ else None
    parts = [part for part in scorer.parts_ if part is not None] if scorer else []

    @router.get("/")
    async def page() -> HTMLResponse:
        values = {"suffixes": sorted(SUFFIXES), "file_limit": MAX_UPLOAD_BYTES, "parts": parts}
        return HTMLResponse(render("page.html", **values))

    @router.post("/page/check")
    async def check_draft(draft: Draft, request: Request) -> dict[str, str]:
        require_within_limit(draft.text)

        def answer() -> dict[str, str]:
            analysis = checker.check(draft.text, moves=draft.complete)
            prediction = scale = None
            if scorer and draft.complete:
                prediction = scorer.assess_one(draft.text, per=draft.per)
                scale = scorer.scale_of(draft.per) if prediction.status == "ok" else None
            values = {"scorer": scorer is not None, "prediction": prediction, "scale": scale}
            return {
                "html": render("live.html", analysis=analysis, complete=draft.complete, **values)
            }

        return await service.workers.run(request, answer)

    @router.post("/page/move")
    async def move_sentence(body: MoveRequest, request: Request) -> dict[str, str]:
        require_within_limit(body.text)

        def answer() -> dict[str, str]:
            document = parse(body.text, language=service.language)
            places = range(len(document.sentences))
            if body.sentence not in places or (body.to is not None and body.to not in places):
                raise HTTPException(422, "The text has no such sentence.")
            return {"text": apply_move(document, Move(body.sentence, body.to, 0.0, ""))}

        return await service.workers.run(request, answer)

    @router.post("/page/report")
    async def report(body: ReportRequest, request: Request) -> dict[str, str]:
        require_within_limit(body.text)
        return await service.workers.run(
            request,
            lambda: {"html": render_report(checker.check(body.text, id=body.name, moves=True))},
        )

    @router.post(FILE_ROUTE)
    async def read_file(name: Name, request: Request) -> dict[str, str]:
        data = await request.body()

        def answer() -> dict[str, str]:
            document = read_document(name, data, language=service.language)
            if document.status in ("unreadable", "empty", "too_long"):
                raise HTTPException(413 if document.status == "too_long" else 422, document.reason)
            require_within_limit(document.text)
            return {"text": editable_text(document)}

        return await service.workers.run(request, answer)

    return router
