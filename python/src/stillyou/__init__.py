"""A client of `stillyou-server`. `stillyou.django` and `stillyou.fastapi` adapt it to those frameworks."""

from stillyou._client import AsyncClient, Client
from stillyou._messages import Guard, Identity, Request, Response, ServiceError

__all__ = ["AsyncClient", "Client", "Guard", "Identity", "Request", "Response", "ServiceError"]
