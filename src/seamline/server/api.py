"""The routes for programs. They give the command's records, and keep nothing."""

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import JSONResponse

from seamline.analysis import check
from seamline.server import schemas
from seamline.server.limits import require_within_limit
from seamline.server.service import Service
from seamline.text.language import language_code
from seamline.version import __version__


def api_routes(service: Service) -> APIRouter:
    """/api/check, /api/score and the health check."""
    router = APIRouter(generate_unique_id_function=lambda route: route.name)
    scorer = service.scorer

    @router.post("/api/check", response_model=schemas.CheckRecord, responses=schemas.REFUSALS)
    async def check_text(body: schemas.CheckRequest, request: Request) -> JSONResponse:
        """Score a text's coherence and find its weak seams."""
        require_within_limit(body.text)
        language = language_code(body.language) if body.language else service.language
        fast = service.fast if body.fast is None else body.fast

        def answer() -> JSONResponse:
            analysis = check(body.text, id=body.id, language=language, fast=fast, moves=body.moves)
            return JSONResponse(analysis.to_dict())

        return await service.workers.run(request, answer)

    no_scorer = {"model": schemas.Problem, "description": "The server has no trained scorer"}

    @router.post(
        "/api/score",
        response_model=schemas.ScoreRecord,
        responses=schemas.REFUSALS | {404: no_scorer},
    )
    async def score_text(body: schemas.ScoreRequest, request: Request) -> JSONResponse:
        """Predict the raters' score with the server's trained scorer."""
        if scorer is None:
            raise HTTPException(404, "There is no trained scorer: run seamline serve --model DIR.")
        require_within_limit(body.text, body.context or "")
        if scorer.pairs_ and body.context is None:
            raise HTTPException(422, "context: this model judges a text after its context.")
        if not scorer.pairs_ and body.context is not None:
            raise HTTPException(422, "context: this model was trained without one; leave it out.")
        row = body.text if body.context is None else (body.context, body.text)
        per = None if body.per is None else str(body.per)
        prediction = await service.workers.run(
            request, lambda: scorer.assess_one(row, per=per, id=body.id)
        )
        return JSONResponse(prediction.to_dict())

    @router.get("/api/health")
    async def health() -> schemas.Health:
        """Answers at once, however busy the server is."""
        return schemas.Health(version=__version__, model=scorer.signature_ if scorer else None)

    router.add_api_route("/health", health, include_in_schema=False)  # where probes look first
    return router
