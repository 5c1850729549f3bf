"""python -m benchmarks DATA_FOLDER [NAME...]"""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import benchmarks

shared, *names = sys.argv[1:]
found = [m.name for m in pkgutil.iter_modules(benchmarks.__path__) if not m.name.startswith("_")]
for name in names or found:
    module = import_module(f"benchmarks.{name}")
    print(f"\n## {name}: {(module.__doc__ or '').splitlines()[0]}\n", flush=True)
    module.main(Path(shared))
