"""The optional API key."""

import hashlib
import hmac

from pydantic import SecretStr
from starlette.requests import HTTPConnection

from judou.api.errors import ApiError, ErrorType


def check_key(key: SecretStr | None, request: HTTPConnection, token: object = None) -> None:
    """Accept the key in either header, or as a `token` from Rasa's body or a subprotocol."""
    if key is None:
        return
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    offers = [
        bearer.strip().encode("latin-1") if scheme.lower() == "bearer" else b"",
        request.headers.get("x-api-key", "").encode("latin-1"),
        token.encode(errors="replace") if isinstance(token, str) else b"",
    ]
    # Digests are all one length, so not even the key's length shows in the time taken.
    wanted = hashlib.sha256(key.get_secret_value().encode(errors="surrogateescape")).digest()
    if not any(hmac.compare_digest(hashlib.sha256(offer).digest(), wanted) for offer in offers):
        raise ApiError(ErrorType.UNAUTHORIZED, "send the API key as 'Authorization: Bearer KEY'")
