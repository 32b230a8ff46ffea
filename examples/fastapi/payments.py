"""A FastAPI app with one sensitive route."""

from collections.abc import Callable
from datetime import timedelta

from fastapi import APIRouter, Depends, FastAPI

from stillyou import AsyncClient, Identity
from stillyou.fastapi import StillYou


def create_app(url: str, token: str, get_identity: Callable[..., Identity | None]) -> FastAPI:
    """`get_identity` is the app's own dependency, which reads its session."""
    app = FastAPI()
    stillyou = StillYou(AsyncClient(url, token), identify=get_identity)
    stillyou.mount(app)

    api = APIRouter(prefix="/api", dependencies=[Depends(stillyou.reject_intruder)])

    @api.get("/balance")
    def get_balance() -> dict[str, int]:
        return {"balance": 100}

    @api.post("/transfer", dependencies=[Depends(stillyou.require_owner)])
    def send_transfer() -> dict[str, bool]:
        return {"sent": True}

    @api.post("/statement", dependencies=[Depends(stillyou.require_recent_owner(timedelta(minutes=5)))])
    def create_statement() -> list[int]:
        return [100]

    app.include_router(api)
    return app
