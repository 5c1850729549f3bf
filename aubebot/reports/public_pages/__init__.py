"""The pages that an operator publishes: each one file, which loads nothing and runs nothing."""

import tomllib
from importlib.resources import files
from typing import Any

import jinja2


def wording_in(language: str) -> dict[str, Any]:
    return tomllib.loads((files(__name__) / "wording" / f"{language}.toml").read_text("utf-8"))


def render(template: str, package: str = __name__, **values: Any) -> str:
    """`template` is a file of `package`. It may extend base.html, which is here."""

    def source(name: str) -> str:
        return (files(package if name == template else __name__) / name).read_text("utf-8")

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(source),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(template).render(values)
