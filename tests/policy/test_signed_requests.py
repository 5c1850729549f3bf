import base64
import json
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from aubebot.line.bot_auth import Signer
from tests.support.content import publish
from tests.support.robot import BIN

# The test key of RFC 9421, appendix B.1.4. The vectors are the Web Bot Auth draft's, as
# cloudflare/web-bot-auth publishes them.
TEST_KEY = base64.urlsafe_b64decode("n4Ni-HpISpVObnQMW0wOhCKROaIKqKtW_2ZYb2p9KcU=")
KEY_ID = "poqkLGiymh_W0uP6PZFw-dvez3QJT5SolqXBCW38r0U"
NONCE = "e8N7S2MFd/qrd6T2R3tdfAuuANngKI7LFtKYI/vowzk4lAZYadIX6wW25MwG7DCT9RUKAJ0qVkU0mEeLElW1qg=="
SIGNED = "jdq0SqOwHdyHr9+r5jw3iYZH6aNGKijYp/EstF4RQTQdi5N5YYKrD+mCT1HA1nZDsi6nJKuHxUi/5Syp3rLWBA=="
BOUND = "yiHq0TXrbpzbmlttAQMpYoAufitFJUWuNsakB7QQMoN0EHbo5o51bZRVR8az/ptTWCwllix9clrKXfGKwdPzBg=="

VERIFY = """
import { readFileSync } from "node:fs";
import { verify } from "web-bot-auth";
import { verifierFromJWK } from "web-bot-auth/crypto";

const { key, requests } = JSON.parse(readFileSync(0, "utf8"));
const verifier = await verifierFromJWK(key);
const passes = ([url, headers]) =>
  verify(new Request(url, { headers }), verifier).then(() => true, () => false);
console.log(JSON.stringify(await Promise.all(requests.map(passes))));
"""


@pytest.fixture
def signer():
    return Signer(Ed25519PrivateKey.from_private_bytes(TEST_KEY), "https://signature-agent.test")


def test_a_request_is_signed_as_the_published_vector(signer):
    nonce = base64.b64decode(NONCE)
    assert signer.request_headers("https://example.com", 1735689600, 1735693200, nonce) == {
        "Signature-Agent": '"https://signature-agent.test"',
        "Signature-Input": 'sig1=("@authority" "signature-agent");created=1735689600;'
        f'keyid="{KEY_ID}";alg="ed25519";expires=1735693200;nonce="{NONCE}";tag="web-bot-auth"',
        "Signature": f"sig1=:{SIGNED}:",
    }


def test_the_directory_is_signed_as_the_published_vector(signer):
    assert signer.directory_headers(1735689600, 4889289600)["Signature"] == f"sig1=:{BOUND}:"


def test_nothing_is_signed_until_the_policy_says_so_and_then_everything(robot, site):
    robot.add(publish(site, short=1))
    robot.crawl()
    assert not any("signature" in visit.headers for visit in site.visits)
    assert not (robot.folder / "home" / "keys").exists()

    site.visits.clear()
    robot.set_policy(sign_requests=True, signature_agent="https://keys.example/")
    robot.crawl()
    (key,) = json.loads(robot.cli("policy", "keys").stdout)["keys"]
    assert key.keys() == {"kty", "crv", "kid", "x", "use"}
    assert site.paths == ["/robots.txt", "/feed.xml"]
    for visit in site.visits:
        assert visit.headers["signature-agent"] == '"https://keys.example"'
        assert f'keyid="{key["kid"]}"' in visit.headers["signature-input"]
    recorded = robot.column("SELECT headers FROM requests ORDER BY id")[-2:]
    assert recorded == [visit.headers for visit in site.visits]
    robot.cli("audit")


@pytest.mark.skipif(not (BIN.parent / "node_modules").exists(), reason="needs Node.js")
def test_the_reference_verifier_accepts_what_a_site_receives(robot, site):
    robot.set_policy(sign_requests=True)
    robot.add(publish(site, short=1))
    robot.crawl()

    (key,) = json.loads(robot.cli("policy", "keys").stdout)["keys"]
    requests = [(site.url(visit.path), visit.headers) for visit in site.visits]
    url, headers = requests[0]
    requests += [("https://other.example/", headers), (url, headers | {"signature-agent": '"x"'})]
    verdicts = subprocess.check_output(
        ["node", "--input-type=module", "--eval", VERIFY],
        input=json.dumps({"key": key, "requests": requests}).encode(),
        cwd=BIN.parent,
        timeout=60,
    )
    assert json.loads(verdicts) == [True] * 4 + [False] * 2
