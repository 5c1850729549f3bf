"""Path patterns, as robots.txt and tdmrep.json write them."""


def fits(pattern: str, path: str) -> bool:
    """`*` stands for anything and a last `$` for the end. No regular expression: one could hang."""
    first, *others = pattern.removesuffix("$").split("*")
    if not path.startswith(first):
        return False
    at = len(first)
    last = others.pop() if others and pattern.endswith("$") else None
    for part in others:
        if (at := path.find(part, at)) < 0:
            return False
        at += len(part)
    if last is not None:
        return path[at:].endswith(last)
    return at == len(path) or not pattern.endswith("$")
