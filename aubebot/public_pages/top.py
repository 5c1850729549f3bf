"""The ranking as one HTML file, which loads nothing."""

import base64
from collections.abc import Mapping

from aubebot.addresses import bare
from aubebot.policy import Policy
from aubebot.public_pages import render
from aubebot.ranking import Place
from aubebot.reading.icon import icon_type


def top_page(places: list[Place], icons: Mapping[str, bytes], policy: Policy) -> str:
    sources = {
        url: f"data:{kind};base64,{base64.b64encode(icon).decode()}"
        for url, icon in icons.items()
        if (kind := icon_type(icon))
    }
    return render(
        "top.html",
        places=places,
        icons=sources,
        policy=policy,
        checked_at=max((place.checked_at for place in places if place.checked_at), default=None),
        domain=lambda url: bare(url).partition("/")[0],
    )
