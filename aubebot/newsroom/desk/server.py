"""The desk as a Flask application, and the server that runs it."""

import logging
import signal
import socket
import sys
from collections.abc import Callable

import psycopg
from flask import Flask, render_template, request
from waitress.server import create_server
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.proxy_fix import ProxyFix

from aubebot.common.config import Config
from aubebot.common.errors import AubeBotError
from aubebot.common.keys import private_key
from aubebot.newsroom.desk import context, display, languages
from aubebot.newsroom.desk.auth import Auth
from aubebot.newsroom.desk.grouper import Grouper
from aubebot.newsroom.desk.pages import audit, drafts, editor, items, search, sources, stories
from aubebot.newsroom.desk.recent import Recent
from aubebot.newsroom.stories.listing import NoSuchStory
from aubebot.store.database import explain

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
            max_request_body_size=_FORM_BYTES,
            clear_untrusted_proxy_headers=False,
        )
        shown = f"[{auth.host}]" if ":" in auth.host else auth.host
        query = f"?token={auth.secret}" if auth.secret else ""
        announce(f"http://{shown}:{listener.getsockname()[1]}/{query}")
        server.run()


def create(desk: context.Desk, auth: Auth) -> Flask:
    app = Flask(__package__)
    app.config["MAX_FORM_MEMORY_SIZE"] = _FORM_BYTES
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    # A proxy is believed about HTTPS alone. Anybody could make up a visitor's address.
    app.wsgi_app = ProxyFix(app.wsgi_app, x_for=0, x_proto=1)  # type: ignore[method-assign]
    languages.provide(app)
    auth.guard(app, private_key(desk.config.home, "desk").private_bytes_raw())
    context.provide(app, desk)
    display.provide(app)
    for part in (editor, stories, drafts, items, search, sources, audit):
        app.register_blueprint(part.pages)
    app.register_error_handler(Exception, _error_page)
    return app


def _error_page(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description
    elif isinstance(error, NoSuchStory):
        status, message = 404, "There is no such story. Its items may have been removed."
    elif isinstance(error, AubeBotError):
        status, message = 400, str(error)
    elif isinstance(error, psycopg.errors.QueryCanceled):
        status, message = 503, "That took too long. Try fewer words or a shorter period."
    elif isinstance(error, psycopg.DataError):
        status, message = 400, f"That value cannot be used: {explain(error)}"
    elif isinstance(error, psycopg.Error):
        status, message = 503, f"The database failed: {explain(error)}"
    else:
        logging.getLogger(__name__).error("%s failed", request.endpoint, exc_info=error)
        status, message = 500, "Something went wrong. The desk's log has the details."
    # Whatever went wrong, an editor gets back what they typed.
    typed = request.form.get("text") if status != 413 else None
    return render_template("error.html", message=message, typed=typed), status
