from concurrent.futures import ThreadPoolExecutor

import pytest

from aubebot.common.errors import AubeBotError
from aubebot.common.keys import private_key


def test_racing_first_uses_agree_on_one_private_file(tmp_path):
    home = tmp_path / "home"
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(lambda _: private_key(home, "requests").private_bytes_raw(), range(8)))

    assert len(keys) == 1
    assert [(path.name, path.stat().st_mode & 0o777) for path in (home / "keys").iterdir()] == [
        ("requests.pem", 0o600)
    ]
    assert private_key(home, "other").private_bytes_raw() not in keys


def test_a_damaged_key_is_reported_and_left_alone(tmp_path):
    path = tmp_path / "keys" / "requests.pem"
    path.parent.mkdir()
    path.write_text("half a key")

    with pytest.raises(AubeBotError, match=r"requests\.pem is not an unencrypted Ed25519 key"):
        private_key(tmp_path, "requests")
    assert path.read_text() == "half a key"
