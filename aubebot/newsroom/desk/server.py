"""The desk as a Flask application, and the server that runs it."""

import logging
import signal
import socket
import sys
from collections.abc import Callable
from importlib import import_module

from flask import Flask
from waitress.server import create_server
from werkzeug.middleware.proxy_fix import ProxyFix

from aubebot.common.config import Config
from aubebot.common.errors import AubeBotError
from aubebot.common.keys import private_key
from aubebot.newsroom.desk import context, display, errors, languages
from aubebot.newsroom.desk.auth import Auth
from aubebot.newsroom.desk.grouper import Grouper
from aubebot.newsroom.desk.recent import Recent

_PAGES = (
    *("editor", "morning", "stories", "drafts", "items", "search", "watches", "feeds"),
    *("sources", "source_edits", "audit"),
)
_FORM_BYTES = 4 * 1024 * 1024


def serve(config: Config, auth: Auth, port: int, announce: Callable[[str], None]) -> None:
    """Until Ctrl-C or SIGTERM."""
    family = socket.AF_INET6 if ":" in auth.host else socket.AF_INET
    try:
        listener = socket.create_server((auth.host, port), family=family)
    except OSError as error:
        raise AubeBotError(
            f"Cannot listen on {auth.host}, port {port}: {error.strerror}. See --host and --port."
        ) from None
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with listener, Grouper() as grouper:
        app = create(context.Desk(config, grouper, Recent(config)), auth)
        server = create_server(
            app,
            sockets=[listener],
            threads=8,
            ident="",
            max_request_body_size=8 * _FORM_BYTES,  # below this, the desk itself says no
            clear_untrusted_proxy_headers=False,
        )
        shown = f"[{auth.host}]" if ":" in auth.host else auth.host
        query = f"?token={auth.secret}" if auth.secret else ""
        announce(f"http://{shown}:{listener.getsockname()[1]}/{query}")
        server.run()


def create(desk: context.Desk, auth: Auth) -> Flask:
    app = Flask(__package__)
    app.config.update(MAX_CONTENT_LENGTH=_FORM_BYTES, MAX_FORM_MEMORY_SIZE=_FORM_BYTES)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    # A proxy is believed about HTTPS alone. Anybody could make up a visitor's address.
    app.wsgi_app = ProxyFix(app.wsgi_app, x_for=0, x_proto=1)  # type: ignore[method-assign]
    languages.provide(app)
    auth.guard(app, private_key(desk.config.home, "desk").private_bytes_raw())
    context.provide(app, desk)
    display.provide(app)
    for name in _PAGES:
        app.register_blueprint(import_module(f"{__package__}.pages.{name}").pages)
    app.register_error_handler(Exception, errors.answer)
    return app
