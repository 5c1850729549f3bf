"""The real pages that several benchmarks read."""

import gzip
import time

HTML = "text/html"


def pages_in(folder):
    """Each page's bytes, by its id."""
    files = sorted((folder / "pages").iterdir())
    return {file.name.partition(".")[0]: gzip.decompress(file.read_bytes()) for file in files}


def timed(function, inputs):
    """The results, and the milliseconds of CPU that each took on average."""
    function(inputs[0])  # imports and caches are not counted
    start = time.process_time()
    results = [function(value) for value in inputs]
    return results, (time.process_time() - start) * 1000 / len(inputs)
