"""Names, dead addresses and TLS."""

import socket
import ssl
from contextlib import ExitStack, contextmanager

import pytest
import trustme

from aubebot.line.address_book import AddressBook
from tests.support.content import publish


@contextmanager
def silent(addresses, port):
    """Addresses that drop every SYN, as a listener with a full queue does."""
    with ExitStack() as stack:
        for ip in addresses:
            stack.enter_context(socket.create_server((ip, port), backlog=0))
            stack.enter_context(socket.create_connection((ip, port)))
        yield


def test_families_alternate_and_what_worked_goes_first():
    book = AddressBook({"known.test": "127.0.0.9"}.get)
    addresses = ["::a", "::b", "::c", "127.0.0.1", "127.0.0.2"]
    assert book.in_order("a.test", addresses) == ["::a", "127.0.0.1", "::b", "127.0.0.2", "::c"]
    assert book.in_order("known.test", addresses)[0] == "127.0.0.1"
    book.note_failure("::a")
    book.note_answer("a.test", "127.0.0.2")
    assert book.in_order("a.test", addresses) == ["127.0.0.2", "127.0.0.1", "::b", "::c", "::a"]
    assert book.in_order("new.test", ["::d", "127.0.0.4"]) == ["127.0.0.4", "::d"]


def test_a_live_address_behind_eight_dead_ones_is_reached_and_remembered(robot, web, site):
    dead = [f"127.2.0.{number}" for number in range(1, 9)]
    robot.set_policy(request_seconds=6)
    robot.add(publish(site, short=1).replace(site.host, "paper.test"))
    robot.resolve({"paper.test": [*dead, site.host]})
    with silent(dead, site.port):
        robot.crawl()
    assert robot.statuses() == ["page"]
    # Had the next run tried one of them first, it would now be answered there.
    revived = [web.site(ip, site.port) for ip in dead]
    robot.crawl()
    assert len(site.visits_to("/feed.xml")) == 2
    assert not any(other.visits for other in revived)


def test_names_are_looked_up_once_and_ahead_but_never_an_excluded_one(robot, web, tmp_path):
    sites = {f"paper{number}.test": web.site() for number in range(4)}
    robot.add(*(publish(site, long=1).replace(site.host, name) for name, site in sites.items()))
    robot.cli("exclude", "paper2.test")
    robot.resolve({name: site.host for name, site in sites.items()})
    robot.env |= {"TEST_DNS_SECONDS": "0.5", "TEST_DNS_LOG": str(tmp_path / "dns")}
    robot.crawl()
    questions = [line.split() for line in (tmp_path / "dns").read_text().splitlines()]
    assert sorted(name for name, _ in questions) == ["paper0.test", "paper1.test", "paper3.test"]
    second_site = sorted(site.visits[0].start for site in sites.values() if site.visits)[1]
    assert max(float(when) for _, when in questions) < second_site
    assert robot.statuses() == ["feed"] * 3


def test_a_connection_that_cannot_be_made_says_why(robot, site):
    robot.set_policy(request_seconds=2)
    robot.add(*(f"http://{name}.test:{site.port}/feed.xml" for name in ("silent", "shut", "none")))
    robot.resolve({"silent.test": "127.2.0.1", "shut.test": ["127.2.0.2", "127.2.0.3"]})
    with silent(["127.2.0.1"], site.port):
        robot.crawl(code=None)
    errors = dict(robot.sql("SELECT host, error FROM requests"))
    assert "no connection within 2 s" in errors["silent.test"]
    assert "Connection refused" in errors["shut.test"]
    assert "DNS does not find none.test" in errors["none.test"]


@pytest.mark.filterwarnings("ignore:ssl.TLSVersion")
def test_a_tls_fault_says_what_the_owner_should_mend(robot, web, tmp_path):
    authority = trustme.CA(key_type=trustme.KeyType.RSA)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    robot.env["SSL_CERT_FILE"] = str(tmp_path / "authority.pem")

    def serve(issuer, chain):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        site = web.site(tls=tls)
        leaf = issuer.issue_cert(site.host, key_type=trustme.KeyType.RSA)
        pems = [leaf.private_key_pem, *leaf.cert_chain_pems[:chain]]
        (tmp_path / "site.pem").write_bytes(b"".join(pem.bytes() for pem in pems))
        tls.load_cert_chain(tmp_path / "site.pem")
        robot.add(publish(site, long=1))
        return tls

    intermediate = authority.create_child_ca()
    serve(intermediate, chain=2)
    serve(intermediate, chain=1)
    old_cipher, old_version = serve(authority, chain=1), serve(authority, chain=1)
    old_cipher.maximum_version = ssl.TLSVersion.TLSv1_2
    old_cipher.set_ciphers("AES128-SHA")
    old_version.set_ciphers("ALL:@SECLEVEL=0")
    old_version.minimum_version = old_version.maximum_version = ssl.TLSVersion.TLSv1
    robot.crawl()
    good, no_chain, *too_old = robot.column("SELECT last_error FROM sources ORDER BY id")
    assert good is None and robot.statuses() == ["feed"]
    assert "owner should" in no_chain and "intermediate certificate" in no_chain
    for error in too_old:
        assert "owner should enable TLS 1.2 or later with a current cipher" in error
