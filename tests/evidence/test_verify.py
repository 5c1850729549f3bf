"""What `verify` makes of changes to a package, and of who signed it."""

import base64
import json
import random
import zipfile
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from aubebot.common.errors import AubeBotError
from aubebot.common.keys import private_key
from aubebot.evidence import layout
from aubebot.evidence.authority import Authority
from aubebot.evidence.verification import verify
from tests.evidence.authority import StampingAuthority
from tests.evidence.package import write_zip
from tests.evidence.sealed import SIGNER, run_verify, sealed

RELEASED = Path(__file__).parents[1] / "released/0.1.0"


@pytest.fixture(scope="module")
def taken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sealed")
    with StampingAuthority(folder) as stamps:
        return sealed(folder / "out.wacz", [{}, {}], authority=Authority(stamps.url, "test", 60))


def problems(tmp_path, members, signer=None):
    return "\n".join(verify(write_zip(tmp_path / "altered.wacz", members), signer).problems)


def test_a_flipped_bit_in_any_member_is_named(taken, tmp_path):
    assert not problems(tmp_path, taken.files.items())
    chance = random.Random(0)
    for name, data in taken.files.items():
        for _ in range(60 if name == layout.SEAL else 3):
            flipped = bytearray(data)
            flipped[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
            assert name in problems(tmp_path, (taken.files | {name: bytes(flipped)}).items())


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_added_removed_and_reordered_parts_are_named(taken, tmp_path):
    members = list(taken.files.items())
    for name in taken.files:
        assert f"removed: {name}" in problems(tmp_path, [m for m in members if m[0] != name])
    assert "added: ../out" in problems(tmp_path, [*members, ("../out", b"")])
    assert "added: a second" in problems(tmp_path, [members[0], *members])
    assert "reordered" in problems(tmp_path, [members[1], members[0], *members[2:]])
    lines = taken.files[layout.CUSTODY].splitlines(keepends=True)
    lines[3:5] = lines[4], lines[3]
    swapped = taken.files | {layout.CUSTODY: b"".join(lines)}
    assert "entry 5 follows 3" in problems(tmp_path, swapped.items())


def test_a_package_signed_again_by_another_never_passes(taken, tmp_path):
    forger, manifest = Ed25519PrivateKey.generate(), json.loads(taken.files[layout.MANIFEST])
    public = forger.public_key()
    manifest["evidence"] |= {"signer": layout.fingerprint(public), "timestamp_authority": None}
    raw = layout.as_json(manifest)
    seal = layout.seal(raw, public, forger.sign(raw), None)
    forged = taken.files | {layout.MANIFEST: raw, layout.SEAL: seal}
    assert not problems(tmp_path, forged.items())
    told = run_verify(tmp_path / "altered.wacz", "--key", SIGNER)
    assert told.code == 1 and "another key" in told.text and layout.fingerprint(public) in told.text
    told = run_verify(tmp_path / "altered.wacz")
    assert told.code == 1 and "intact, signer unknown" in told.text and "OK" not in told.text


def test_a_broken_or_swollen_zip_is_refused(taken, tmp_path):
    (tmp_path / "cut").write_bytes(taken.path.read_bytes()[:-500])
    with zipfile.ZipFile(tmp_path / "bomb", "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr(layout.MANIFEST, b"{}")
        bomb.filelist[0].file_size = 1 << 40
    for name, cause in (("cut", "not a whole zip"), ("bomb", "far more than its size")):
        with pytest.raises(AubeBotError, match=cause):
            verify(tmp_path / name)
    for junk in (b"[" * 100_000, b"null", b'{"resources": [1]}', base64.b64decode("//4=")):
        assert "changed" in problems(tmp_path, [(layout.MANIFEST, junk), (layout.SEAL, junk)])


def test_without_a_key_only_the_installations_own_signature_passes(taken, tmp_path):
    home = {"AUBEBOT_HOME": str(tmp_path / "home")}
    own = sealed(tmp_path / "own.wacz", key=private_key(tmp_path / "home", "evidence"))
    told = run_verify(own.path, **home)
    assert told.code == 0 and "this installation's own key" in told.text
    assert run_verify(taken.path, **home).code == 1
    assert run_verify(own.path, "--key", SIGNER, **home).code == 1
    verdict = json.loads(run_verify(own.path, "--json").text)
    assert (verdict["passed"], verdict["signer_known"], verdict["problems"]) == (False, False, [])
    assert not (tmp_path / "no-home").exists()


def test_an_incomplete_package_of_an_unknown_signer_is_called_both(tmp_path):
    package = sealed(tmp_path / "out.wacz", [{"outcome": "failed", "cause": "failed"}])
    told = run_verify(package.path)
    assert "intact, signer unknown" in told.text and "incomplete" in told.text


def test_partial_pages_are_counted_apart(tmp_path):
    package = sealed(tmp_path / "out.wacz", [{}, {"outcome": "partial"}])
    assert "1 of 2 captured, 1 partial" in run_verify(package.path, "--key", SIGNER).text


def test_a_released_packages_time_is_shown_once_its_authority_is_given():
    arguments = RELEASED / "evidence.wacz", "--key", RELEASED / "evidence-key.pem", "--json"
    verdict = json.loads(run_verify(*arguments).text)
    assert (verdict["passed"], verdict["stamped_at"]) == (True, None)
    given = run_verify(*arguments, "--timestamp-ca", RELEASED / "timestamp-authority.pem")
    assert given.code == 0 and json.loads(given.text)["stamped_at"] == "2027-01-04T21:04:19+00:00"
