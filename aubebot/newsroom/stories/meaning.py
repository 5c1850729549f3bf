"""What a headline means, from the `semantic` extra's model when that is installed."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from aubebot.common.errors import AubeBotError

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class Model:
    name: str
    embed: Callable[[Sequence[str]], Any]  # one row of length 1 for each text


def installed_model() -> Model | None:
    """AUBEBOT_SEMANTIC_MODEL is a name on Hugging Face, a folder, or `off`."""
    name = os.environ.get("AUBEBOT_SEMANTIC_MODEL")
    if name == "off":
        return None
    if find_spec("sentence_transformers"):
        return _load(name or DEFAULT_MODEL)
    if name:
        raise AubeBotError(
            "AUBEBOT_SEMANTIC_MODEL is set, but the semantic extra is not installed. "
            'In the checkout: pip install ".[semantic]"'
        )
    return None


@cache
def _load(name: str) -> Model:
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from sentence_transformers import SentenceTransformer

    place = str(Path(name).expanduser())
    try:
        try:  # once it is downloaded, the hub is not asked again
            model = SentenceTransformer(place, local_files_only=True)
        except OSError:
            model = SentenceTransformer(place)
    except Exception as error:  # the hub, torch and the tokenizers share no base class
        cause = str(error).strip().partition("\n")[0]
        raise AubeBotError(
            f"Cannot load the model {name}: {cause.rstrip('.')}. "
            "Set AUBEBOT_SEMANTIC_MODEL to another name or folder, or to off."
        ) from None
    return Model(name, lambda texts: model.encode(list(texts), normalize_embeddings=True))
