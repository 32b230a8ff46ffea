"""The page's side of docs/protocol.md, over a framework's test client."""

import itertools
import json

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

ORIGIN = "https://app.example"
SERVICE_TOKEN = "a-service-token-for-tests"


class Page:
    """`post_json(path, body, headers)` posts a JSON body, with the session's cookie."""

    def __init__(self, client, post_json):
        self.client = client
        self.post_json = post_json
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.sequence = itertools.count(1)

    def sign_message(self, kind, **claims):
        nonce = self.client.get("/stillyou/session").json()["nonce"]
        jwk = json.loads(jwt.algorithms.ECAlgorithm.to_jwk(self.key.public_key()))
        claims |= {"origin": ORIGIN, "nonce": nonce, "tab": "tab", "seq": next(self.sequence)}
        return jwt.encode(
            claims, jwt.Key.load(self.key, "ES256"), headers={"typ": f"stillyou-{kind}+jwt", "jwk": jwk}
        )

    def sign_verdict(self, kind, verdict, **claims):
        claims |= {"verdict": verdict, "profile": None, "suspicion": 0, "presses": 40, "strokes": 0}
        return self.sign_message(kind, **claims)

    def post_message(self, route, message):
        response = self.post_json(f"/stillyou/{route}", {"message": message}, {"origin": ORIGIN})
        assert response.status_code == 200, response.content

    def bind_key(self):
        self.post_message("bind", self.sign_message("bind"))

    def raise_alarm(self):
        self.post_message("decision", self.sign_verdict("decision", "intruder"))

    def sign_proof(self):
        return self.sign_verdict("proof", "owner")

    def sign_idle_proof(self):
        """A proof from a page that last recognized the owner a minute ago."""
        return self.sign_verdict("proof", "unknown", reason="idle", recognizedAge=60_000, limit=10)
