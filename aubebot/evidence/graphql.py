"""Tells a GraphQL query, which only reads, from whatever else a page may send."""

import json
from typing import Any
from urllib.parse import parse_qs, urlsplit

_MEMBERS = {"query", "variables", "operationName", "extensions"}
_MAX_TOKENS = 20_000


def is_query(url: str, content_type: str, body: bytes) -> bool:
    """Whether a POST holds queries alone. One sent as a hash could be anything, so it is none."""
    if {"query", "extensions", "_method"} & parse_qs(urlsplit(url).query).keys():
        return False  # the server may prefer the address to the body
    media_type = content_type.partition(";")[0].strip().lower()
    try:
        text = body.decode()
        if media_type == "application/graphql":
            return _operations(text) == {"query"}
        sent = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError):
        return False
    batch = sent if isinstance(sent, list) and sent else [sent]
    # As a form, the same bytes could be read in another way.
    return media_type in ("application/json", "text/plain") and all(
        isinstance(request, dict)
        and request.keys() <= _MEMBERS
        and isinstance(request.get("query"), str)
        and _operations(request["query"]) == {"query"}
        for request in batch
    )


def has_mutation(url: str) -> bool:
    """Some servers carry out a mutation that comes by GET."""
    texts = parse_qs(urlsplit(url).query).get("query", ())
    return any("mutation" in text and "mutation" in _operations(text) for text in texts)


def _operations(text: str) -> set[str]:
    """The kinds of operation in a document. None if it is not GraphQL."""
    import graphql  # slow, and few pages need it

    try:
        document = graphql.parse(text, no_location=True, max_tokens=_MAX_TOKENS)
    except (graphql.GraphQLError, RecursionError):
        return set()
    return {
        part.operation.value if isinstance(part, graphql.OperationDefinitionNode) else part.kind
        for part in document.definitions
        if not isinstance(part, graphql.FragmentDefinitionNode)
    }


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError("parsers differ on which of two members of one name counts")
    return members
