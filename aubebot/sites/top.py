"""The ranking as one HTML file, which loads nothing."""

import base64
from collections.abc import Mapping

from babel.dates import format_date

from aubebot.policy import Policy
from aubebot.reports.public_pages import render, wording_in
from aubebot.sites.entries import domain_of
from aubebot.sites.icon import icon_type
from aubebot.sites.ranking import Place


def top_page(places: list[Place], icons: Mapping[str, bytes], policy: Policy, language: str) -> str:
    checked_at = max((place.checked_at for place in places if place.checked_at), default=None)
    sources = {
        url: f"data:{kind};base64,{base64.b64encode(icon).decode()}"
        for url, icon in icons.items()
        if (kind := icon_type(icon))
    }
    return render(
        "top.html",
        package="aubebot.sites",
        places=places,
        icons=sources,
        policy=policy,
        lang=language,
        words=wording_in(language)["top"],
        day=checked_at and format_date(checked_at.astimezone().date(), "long", language),
        domain=domain_of,
    )
