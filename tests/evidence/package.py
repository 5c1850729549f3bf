"""Reads and rewrites evidence packages, and stands in for a timestamp authority."""

import io
import json
import subprocess
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from warcio.archiveiterator import ArchiveIterator


class Package:
    def __init__(self, path):
        self.path = path
        with zipfile.ZipFile(path) as package:
            self.files = {name: package.read(name) for name in package.namelist()}
        self.job = json.loads(self.files["evidence/job.json"])
        self.pages = self.job["pages"]
        self.custody = list(map(json.loads, self.files["evidence/custody.jsonl"].splitlines()))

    def answers(self):
        """Headers and decoded body by address, as an independent reader finds them."""
        warc = io.BytesIO(self.files["archive/data.warc.gz"])
        return {
            r.rec_headers["WARC-Target-URI"]: (r.http_headers, r.content_stream().read())
            for r in ArchiveIterator(warc, check_digests="raise")
            if r.rec_type == "response"
        }

    def omissions(self, number=0):
        return {item["url"]: item["cause"] for item in self.pages[number]["not_captured"]}


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, data in members:
            package.writestr(name, data)
    return path


_TSA = """[tsa]
default_tsa = own
[own]
serial = serial
signer_cert = authority.pem
signer_key = key.pem
certs = authority.pem
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha256
"""


@contextmanager
def timestamp_authority(folder):
    """`openssl ts` behind HTTP. Yields its address; its certificate is `folder`/authority.pem."""

    def openssl(arguments, data=None):
        command = ["openssl", *arguments.split()]
        return subprocess.run(command, cwd=folder, input=data, capture_output=True, check=True)

    (folder / "tsa.cnf").write_text(_TSA)
    openssl(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem "
        "-out authority.pem -subj /CN=authority -addext extendedKeyUsage=critical,timeStamping"
    )

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            query = self.rfile.read(int(self.headers["Content-Length"]))
            (folder / "query").write_bytes(query)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(openssl("ts -reply -config tsa.cnf -queryfile query").stdout)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
