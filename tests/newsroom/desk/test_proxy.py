"""The desk behind nginx, over HTTPS."""

import os
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager
from http.client import HTTPSConnection

import pytest
import trustme
from playwright.sync_api import expect

from tests.support.desk import browser_page, morning, press, running_desk
from tests.support.web import wait_until

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
    scgi_temp_path t;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate site.pem; ssl_certificate_key site.pem;
        location / {{ proxy_pass {desk}; {headers} }}
    }}
}}"""
AS_DOCUMENTED = "proxy_set_header Host $http_host; proxy_set_header X-Forwarded-Proto $scheme;"


@contextmanager
def nginx(folder, desk, headers):
    """Its port, and a context that trusts its certificate."""
    authority, trust = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    certificate = authority.issue_cert("desk.example", "127.0.0.1")
    certificate.private_key_and_cert_chain_pem.write_to_path(folder / "site.pem")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, desk=desk, headers=headers))
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until((folder / "nginx.pid").exists)
            yield port, trust
        finally:
            process.terminate()


@pytest.mark.parametrize("headers", [AS_DOCUMENTED, ""], ids=["as documented", "nginx's defaults"])
def test_an_editor_works_on_while_somebody_guesses(robot, headers):
    morning(robot.db)
    robot.env["AUBEBOT_DESK_PASSWORD"] = "marée haute"
    login = {"username": "Rédactrice", "password": "marée haute"}
    with (
        running_desk(robot, "--allow-host", "desk.example") as desk,
        nginx(robot.folder, desk, headers) as (port, trust),
        browser_page(http_credentials=login, ignore_https_errors=True, locale="fr-FR") as page,
    ):

        def status(path, **sent):
            connection = HTTPSConnection("127.0.0.1", port, context=trust)
            connection.request("GET", path, headers=sent)
            with connection.getresponse() as answer:
                return answer.status

        site = f"https://desk.example:{port}"
        page.goto(site)
        assert 429 in [status("/", Authorization="Basic YTpi") for _ in range(21)]
        page.locator("#taken-1").click()
        expect(page.locator("#story-1")).to_contain_text("Pris par Rédactrice")
        page.goto(f"{site}/search?q=sable")
        press(page, "Obtenir un flux")
        address = page.locator("[name=address]").input_value()
        assert address.startswith(site) and status(address.removeprefix(site)) == 200
        press(page, "Révoquer")
        assert page.url == f"{site}/feeds"
        if headers:
            assert all(cookie["secure"] for cookie in page.context.cookies())
