"""A time is shown only when its token's signature, chain and date have been checked."""

import json
import random
import ssl
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from asn1crypto import tsp

from aubebot.common.errors import AubeBotError
from aubebot.evidence import layout, timestamp
from aubebot.evidence.authority import Authority
from tests.evidence.authority import StampingAuthority
from tests.evidence.package import write_zip
from tests.evidence.sealed import KEY, SIGNER, run_verify, sealed


def configured(stamps, certificate=None):
    settings = {"AUBEBOT_TIMESTAMP_URL": stamps.url, "AUBEBOT_TIMESTAMP_CA": certificate}
    return Authority.configured(settings.get, "test", 60)


def verdict(path, *options, **environment):
    return json.loads(run_verify(path, "--key", SIGNER, "--json", *options, **environment).text)


def changed(change):
    def spoil(reply):
        response = tsp.TimeStampResp.load(reply)
        change(response["time_stamp_token"]["content"])
        return response.dump(force=True)

    return spoil


def unsign(token):
    token["signer_infos"] = []


def redate(token, time=datetime(2019, 5, 1, tzinfo=UTC)):
    statement = token["encap_content_info"]["content"].parsed
    statement["gen_time"] = time
    token["encap_content_info"]["content"] = statement


def forge(token):
    redate(token)
    unsign(token)


def drop_certificates(token):
    token["certificates"] = None


FALSE = {
    "no signature": changed(unsign),
    "no signature that": changed(forge),
    "does not match": changed(redate),
    "signature does not": lambda reply: reply[:-1] + bytes([reply[-1] ^ 1]),
    "holds no timestamp": lambda reply: reply[:100],
    "no timestamp": lambda reply: bytes.fromhex("30053003020102"),  # a rejection
}


@pytest.mark.parametrize(
    ("chain", "given", "use_rsa"),
    [
        (("intermediate", "root"), "root", False),
        (("root", "signer", "intermediate"), "root", True),
        (("intermediate",), "root", True),
        ((), "intermediate", False),
        ((), "signer", True),
    ],
)
def test_a_token_is_checked_with_or_without_a_chain(tmp_path, chain, given, use_rsa):
    certificate = str(tmp_path / f"own/{given}.pem")
    with StampingAuthority(tmp_path / "own", chain, use_rsa) as stamps:
        package = sealed(tmp_path / "out.wacz", authority=configured(stamps, certificate))
    assert package.problems == []
    for found in (
        verdict(package.path, "--timestamp-ca", certificate),
        verdict(package.path, SSL_CERT_FILE=certificate),
    ):
        assert found["passed"] and "own signer" in found["stamped_by"]
        late = datetime.fromisoformat(found["stamped_at"]) - datetime.fromisoformat(
            found["created"]
        )
        assert -1 <= late.total_seconds() < 600


def test_a_token_with_no_certificate_is_checked_with_the_one_given(tmp_path):
    with StampingAuthority(tmp_path) as stamps:
        stamps.spoil = changed(drop_certificates)
        package = sealed(tmp_path / "a.wacz", authority=configured(stamps, tmp_path / "signer.pem"))
    assert verdict(package.path, "--timestamp-ca", tmp_path / "signer.pem")["stamped_at"]
    assert verdict(package.path)["timestamp"] == "unchecked"


def test_an_unknown_authoritys_time_is_kept_but_never_shown(tmp_path, caplog):
    with StampingAuthority(tmp_path / "own") as stamps:
        package = sealed(tmp_path / "out.wacz", authority=configured(stamps))
    assert package.problems == [] and "kept but not checked" in caplog.text
    found = verdict(package.path)
    assert (found["passed"], found["timestamp"], found["stamped_at"]) == (True, "unchecked", None)
    assert "Timestamp: not checked" in run_verify(package.path, "--key", SIGNER).text
    der = tmp_path / "root.der"
    der.write_bytes(ssl.PEM_cert_to_DER_cert(stamps.root.read_text()))
    (tmp_path / "saved.pem").write_text(stamps.root.read_text(), "utf-8-sig", newline="\r\n")
    for name in (der, tmp_path / "saved.pem"):
        assert verdict(package.path, AUBEBOT_TIMESTAMP_CA=str(name))["timestamp"] == "checked"


def test_another_authority_than_the_one_given_fails(tmp_path):
    (tmp_path / "other").mkdir()
    namesake = StampingAuthority(tmp_path / "other/own")
    with StampingAuthority(tmp_path / "own") as stamps:
        refused = sealed(tmp_path / "a.wacz", authority=configured(stamps, namesake.root))
        package = sealed(tmp_path / "b.wacz", authority=configured(stamps))
    assert "no valid chain" in refused.problems[0]
    found = verdict(package.path, "--timestamp-ca", namesake.root)
    assert (found["passed"], found["timestamp"], found["stamped_at"]) == (False, "invalid", None)


@pytest.mark.parametrize("given", ["root", "signer"])
def test_a_certificate_that_had_expired_is_refused(tmp_path, given):
    with StampingAuthority(tmp_path, days=(-3, -2)) as stamps:
        authority = configured(stamps, tmp_path / f"{given}.pem")
        assert sealed(tmp_path / "out.wacz", authority=authority).problems


@pytest.mark.parametrize("cause", FALSE)
def test_a_false_token_is_refused_by_capture_and_by_verify(tmp_path, monkeypatch, cause):
    with StampingAuthority(tmp_path) as stamps:
        stamps.spoil = FALSE[cause]
        refused = sealed(tmp_path / "refused.wacz", authority=configured(stamps))
        with monkeypatch.context() as patch:  # as by a signer who checks nothing
            patch.setattr(timestamp, "check", lambda *_: None)
            kept = sealed(tmp_path / "kept.wacz", authority=configured(stamps))
    assert cause in refused.problems[0] and verdict(refused.path)["timestamp"] == "none"
    assert b"no independent timestamp" in refused.files[layout.REPORT]
    for options in ((), ("--timestamp-ca", stamps.root)):
        told = run_verify(kept.path, "--key", SIGNER, *options)
        assert told.code == 1 and cause in told.text and "2019-" not in told.text


@pytest.mark.parametrize(("clock_error", "cause"), [(3600, "before"), (-3600, "long after")])
def test_a_time_far_from_the_captures_is_refused(tmp_path, monkeypatch, clock_error, cause):
    with StampingAuthority(tmp_path) as stamps:
        job = {"authority": configured(stamps, stamps.root), "clock_error": clock_error}
        assert cause in sealed(tmp_path / "refused.wacz", **job).problems[0]
        with monkeypatch.context() as patch:
            patch.setattr(timestamp, "check", lambda *_: None)
            kept = sealed(tmp_path / "kept.wacz", **job)
    found = verdict(kept.path, "--timestamp-ca", stamps.root)
    assert not found["passed"] and not found["stamped_at"] and cause in found["timestamp_fault"]


def test_a_good_token_for_another_manifest_is_refused(tmp_path):
    with StampingAuthority(tmp_path) as stamps:
        package = sealed(tmp_path / "out.wacz", authority=configured(stamps))
        other = configured(stamps).stamp(b"another", datetime.now(UTC))
    manifest = package.files[layout.MANIFEST]
    seal = layout.seal(manifest, KEY.public_key(), KEY.sign(manifest), (other, KEY.sign(other)))
    write_zip(tmp_path / "moved.wacz", (package.files | {layout.SEAL: seal}).items())
    assert "another manifest" in verdict(tmp_path / "moved.wacz")["timestamp_fault"]


def test_a_file_that_is_no_certificate_is_named(tmp_path):
    with StampingAuthority(tmp_path) as stamps:
        for name in ("key.pem", "tsa.cnf", "missing.pem"):
            with pytest.raises(AubeBotError, match=name):
                configured(stamps, tmp_path / name)
            assert run_verify(tmp_path / "out.wacz", "--timestamp-ca", tmp_path / name).code == 2


def test_no_changed_byte_of_a_reply_gives_another_time_or_a_crash(tmp_path):
    now, chance = datetime.now(UTC), random.Random(0)
    with StampingAuthority(tmp_path) as stamps:
        authority = configured(stamps, stamps.root)
        reply = authority.stamp(b"manifest", now)
    true = timestamp.check(reply, b"manifest", now, authority.trusted)
    for place in chance.sample(range(len(reply)), 200):
        other = bytearray(reply)
        other[place] ^= 1 << chance.randrange(8)
        with suppress(timestamp.TimestampError):
            assert timestamp.check(bytes(other), b"manifest", now, authority.trusted) == true
