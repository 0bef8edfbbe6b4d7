"""How the gateway and the dashboard listen: TLS, the token, and no use by foreign web pages."""

import base64
import hmac
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware
from multidict import CIMultiDictProxy

from callroute import codec
from callroute.errors import CallrouteError
from callroute.runtime.listening import listening
from callroute.runtime.probes import PROBE_PATHS
from callroute.runtime.settings import ServerSettings, is_loopback

# Paths whose handlers check a phone platform's signature, in place of the token and the host name.
SIGNED_PATHS = web.AppKey("signed_paths", frozenset[str])

# Browsers and webhook senders offer a password only when challenged for one.
_CHALLENGE = {hdrs.WWW_AUTHENTICATE: 'Basic realm="callroute", charset="UTF-8"'}


@asynccontextmanager
async def serve(app: web.Application, settings: ServerSettings, **options: Any) -> AsyncIterator[str]:
    """Serve `app` behind the checks, and give its URL. `options` go to aiohttp's `AppRunner`."""
    app.middlewares.insert(0, _guard(settings))
    async with listening(app, settings.host, settings.port, _tls(settings), **options) as url:
        yield url


def json_response(value: object, status: int = 200) -> web.Response:
    return web.Response(status=status, body=codec.encode(value), content_type="application/json")


def _guard(settings: ServerSettings) -> Middleware:
    allowed = frozenset(map(_host_name, settings.allowed_hosts))
    token = _bytes(settings.token or "")

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path not in PROBE_PATHS and request.path not in request.app.get(SIGNED_PATHS, ()):
            if _is_cross_site(request, allowed):
                raise web.HTTPForbidden(text="a page of another site may not use this server\n")
            if not token:
                _check_host(request.headers, allowed)
            elif not hmac.compare_digest(_offered_token(request.headers), token):
                raise web.HTTPUnauthorized(
                    headers=_CHALLENGE,
                    text="send the token as 'Authorization: Bearer TOKEN', or as the password of any user\n",
                )
        return await handler(request)

    return guard


def _check_host(headers: CIMultiDictProxy[str], allowed: frozenset[str]) -> None:
    """A page that points its own domain at 127.0.0.1 (DNS rebinding) still sends that domain as `Host`."""
    name = _host_name(headers.get(hdrs.HOST, "localhost"))
    if name not in allowed and not is_loopback(name):
        raise web.HTTPForbidden(text="unknown Host: name a reverse proxy with --allow-host, or set a token\n")


def _is_cross_site(request: web.Request, allowed: frozenset[str]) -> bool:
    """Whether a browser says that another site's page made the request. Following a link is fine."""
    headers = request.headers
    if site := headers.get("Sec-Fetch-Site"):
        link = request.method == hdrs.METH_GET and headers.get("Sec-Fetch-Dest") == "document"
        return site not in ("same-origin", "none") and not link
    if origin := headers.get(hdrs.ORIGIN):
        authority = origin.partition("://")[2]
        return authority != headers.get(hdrs.HOST) and _host_name(authority) not in allowed
    return False


def _offered_token(headers: CIMultiDictProxy[str]) -> bytes:
    scheme, _, credentials = headers.get(hdrs.AUTHORIZATION, "").partition(" ")
    if scheme.lower() == "bearer":
        return _bytes(credentials.strip())
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(credentials).partition(b":")[2]
    return b""


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _host_name(authority: str) -> str:
    """`[::1]:8080` is `::1`, and `Example.com:443` is `example.com`."""
    name = authority[1:].partition("]")[0] if authority.startswith("[") else authority.partition(":")[0]
    return name.lower()


def _tls(settings: ServerSettings) -> ssl.SSLContext | None:
    if not settings.tls_cert:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        # An empty password makes an encrypted key an error, not a prompt.
        context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except OSError as error:
        files = " and ".join(str(path) for path in (settings.tls_cert, settings.tls_key) if path)
        wrong = "expected a PEM certificate and its unencrypted key"
        raise CallrouteError(
            f"{files}: {wrong if isinstance(error, ssl.SSLError) else error.strerror}"
        ) from None
    return context
