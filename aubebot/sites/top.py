"""The ranking as one HTML file, which loads nothing."""

import base64
from collections.abc import Mapping

from aubebot.common.url_keys import site_key
from aubebot.policy import Policy
from aubebot.reports.public_pages import render
from aubebot.sites.icon import icon_type
from aubebot.sites.ranking import Place


def top_page(places: list[Place], icons: Mapping[str, bytes], policy: Policy) -> str:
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
        checked_at=max((place.checked_at for place in places if place.checked_at), default=None),
        domain=site_key,
    )
