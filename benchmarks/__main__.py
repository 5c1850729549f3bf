"""python -m benchmarks DATA_FOLDER NAME..."""

import sys
from importlib import import_module
from pathlib import Path

shared, *names = sys.argv[1:]
for name in names:
    module = import_module(f"benchmarks.{name}")
    print(f"\n## {name}: {(module.__doc__ or '').splitlines()[0]}\n", flush=True)
    module.main(Path(shared))
