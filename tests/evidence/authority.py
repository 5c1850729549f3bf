"""`openssl ts` behind HTTP, with a root, an intermediate and a signing certificate."""

import subprocess
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.x509.oid import ExtendedKeyUsageOID

_PEM = serialization.Encoding.PEM
_CONFIG = """[tsa]
default_tsa = own
[own]
serial = serial
signer_cert = signer.pem
signer_key = key.pem
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha256
"""


class StampingAuthority:
    """`chain` names the certificates that a token carries besides its signer's."""

    def __init__(self, folder, chain=("intermediate", "root"), use_rsa=False, days=(-1, 1)):
        self.folder, self.root = folder, folder / "root.pem"
        self.spoil = lambda reply: reply
        folder.mkdir(exist_ok=True)
        issuer = None
        for name in ("root", "intermediate", "signer"):
            key = rsa.generate_private_key(65537, 2048) if use_rsa else _ec_key()
            issuer = self._issue(name, key, issuer, days if name == "signer" else (-9, 9))
        plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        (folder / "key.pem").write_bytes(key.private_bytes(_PEM, *plain))
        (folder / "chain.pem").write_text("".join((folder / f"{n}.pem").read_text() for n in chain))
        (folder / "tsa.cnf").write_text(_CONFIG + ("certs = chain.pem\n" if chain else ""))

    def _issue(self, name, key, issuer, days):
        subject = x509.Name.from_rfc4514_string(f"CN={self.folder.name} {name}")
        issuer_name, issuer_key = issuer or (subject, key)
        start, end = (datetime.now(UTC) + timedelta(n) for n in days)
        use = x509.BasicConstraints(True, None)
        if name == "signer":
            use = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.TIME_STAMPING])
        serial = x509.random_serial_number()
        draft = x509.CertificateBuilder(issuer_name, subject, key.public_key(), serial, start, end)
        certificate = draft.add_extension(use, critical=True).sign(issuer_key, hashes.SHA256())
        (self.folder / f"{name}.pem").write_bytes(certificate.public_bytes(_PEM))
        return subject, key

    def reply(self, query):
        (self.folder / "query").write_bytes(query)
        command = ["openssl", "ts", "-reply", "-config", "tsa.cnf", "-queryfile", "query"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=True)
        return self.spoil(done.stdout)

    def __enter__(self):
        reply = self.reply

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                query = self.rfile.read(int(self.headers["Content-Length"]))
                self.send_response(200)
                self.end_headers()
                self.wfile.write(reply(query))

        self._server = HTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}/"
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()


def _ec_key():
    return ec.generate_private_key(ec.SECP256R1())
