import gzip
import sys
import zlib

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aubebot.common import limits
from aubebot.line.decoding import Corrupt, decode
from aubebot.line.fetch import Stop

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

FORMS = {
    "gzip": ([b"gzip"], gzip.compress),
    "deflate": ([b"deflate"], zlib.compress),
    "bare deflate": ([b"deflate"], lambda data: zlib.compress(data, wbits=-15)),
    "brotli": ([b"br"], lambda data: brotli.compress(data, quality=1)),
    "zstd": ([b"zstd"], zstd.compress),
    "two layers": ([b"deflate", b"gzip"], lambda data: gzip.compress(zlib.compress(data))),
}
every_form = pytest.mark.parametrize(("names", "compress"), FORMS.values(), ids=FORMS)
LONG = b"".join(b"%d " % (n * n) for n in range(100_000))


@every_form
@given(text=st.binary(max_size=300), data=st.data())
def test_a_stream_has_ended_only_with_its_last_byte(names, compress, text, data):
    whole = compress(text)
    assert decode(whole, names, 1000) == (text, True)
    cut = data.draw(st.integers(1, len(whole)))
    assert decode(whole[:cut], names, 1000).ended == (cut == len(whole))


@every_form
def test_a_long_body_is_whole_at_the_limit_and_stops_soon_past_it(names, compress):
    assert decode(compress(LONG), names, len(LONG)) == (LONG, True)
    bomb = decode(compress(bytes(20 * limits.MIB)), names, limits.MIB).body
    assert limits.MIB < len(bomb) < 4 * limits.MIB


@pytest.mark.parametrize("form", ["gzip", "zstd"])
def test_streams_may_follow_each_other_and_the_last_must_end_too(form):
    names, compress = FORMS[form]
    first, second = compress(LONG), compress(b"two")
    assert decode(first + second + b"\n", names, 10**7) == (LONG + b"two", True)
    for cut in range(1, len(second)):
        assert not decode(first + second[:cut], names, 10**7).ended


def test_plain_text_called_gzip_is_corrupt():
    with pytest.raises(Corrupt):
        decode(b"User-agent: *", [b"gzip"], 100)


def test_decoding_is_bounded_in_streams_and_in_time(monkeypatch):
    with pytest.raises(Stop, match="more than 10,000 compressed streams"):
        decode(gzip.compress(b"") * 1_500_000, [b"gzip"], limits.FEED_BYTES)
    monkeypatch.setattr(limits, "DECODING_SECONDS", 0)
    with pytest.raises(Stop, match="decoding the body takes over"):
        decode(gzip.compress(LONG), [b"gzip"], limits.FEED_BYTES)
