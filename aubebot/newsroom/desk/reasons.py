"""The robot's reasons, which it records in English for the operator, as an editor reads them.

The first pattern that is found gives the sentence, and its named groups the sentence's values.
"""

import re
from collections.abc import Mapping

from aubebot.common.language import N_, _
from aubebot.reports.health import ProblemKind

_OF_A_READ = {
    r"^this home page advertises \d+ feeds": N_("This home page has several feeds. Choose one."),
    "^this is an HTML page": N_("This is a web page, and it names no feed of its articles."),
    "is an HTML page": N_("This is a web page, not a feed."),
    "^erased": N_("Its text was erased at the publisher’s request."),
    "^its turn did not come": N_("Its turn did not come in time."),
    r"has excluded (?P<site>\S+)": N_("The operator has excluded %(site)s."),
    "not a public address": N_("The address is on a private network, where the robot does not go."),
    "^robots.txt forbids": N_("The site’s robots.txt forbids it."),
    "^the same feed as a closed": N_("It is the same feed as a closed source."),
    r"which is already source (?P<id>\d+)": N_("It leads to the same feed as source %(id)s."),
    "DNS does not find": N_("No site was found under this name."),
    "certificate": N_("The site’s security certificate is not valid."),
    "TLS handshake": N_("No secure connection to the site could be made."),
    "cannot connect|connection failed": N_("The site could not be reached."),
    "no whole answer|timed out": N_("The site took too long to answer."),
    "^(?P<file>robots.txt|tdmrep.json) could not": N_("The site’s %(file)s could not be read."),
    "cut short|cut off|truncated|no valid HTTP": N_("The answer came incomplete."),
    "a challenge": N_("The site answers with a test to keep robots out."),
    "consent wall": N_("The site first asks for consent to cookies."),
    "HTTP 404": N_("There is nothing at this address (error 404)."),
    "HTTP 410": N_("The publisher has withdrawn it for good (error 410)."),
    "HTTP 429": N_("The site asks the robot to slow down (error 429)."),
    "HTTP (?P<code>40[123]|451)": N_("The site refuses the robot (error %(code)s)."),
    r"HTTP (?P<code>5\d\d)": N_("The site is out of order (error %(code)s)."),
    r"HTTP (?P<code>4\d\d)": N_("The site answers with error %(code)s."),
    "sitemap": N_("This is a sitemap that the robot may not or cannot read."),
    "not a feed|JSON|gzip|none of the feed": N_("What the site sends is not a feed."),
    "past a limit|larger than|has more than": N_("It is larger than the robot accepts."),
    "redirect": N_("Its redirects lead nowhere that the robot can read."),
    "not to a web page": N_("The link does not lead to a web page."),
    "no article text|page is empty": N_("No article was found in the page."),
    "isAccessibleForFree|content_tier": N_("The page declares itself as paid."),
    "paywall|subscribe|a box says": N_("The page asks for a subscription."),
    "^it stays reserved": N_("The publisher has reserved the text."),
    "policy.* (opens?|not open)": N_("The robot’s rules do not let it open this page."),
    "its source is": N_("Its source is not being read."),
}
_OF_AN_ADDRESS = {
    "never logs in": N_("The robot never logs in: take the name and password out of the address."),
    "only http": N_("The address must begin with http or https."),
    "address is missing": N_("The feed’s address is missing."),
    "several addresses|head the column": N_("Put the feeds’ addresses in a column headed “url”."),
    "more cells": N_("There are more cells than columns. Put quotation marks around any comma."),
    "XML is broken": N_("The OPML file is damaged."),
    "not OPML": N_("This is not a list of feeds. If it is a feed, add it by its address."),
    "workbook": N_("This is a workbook or an archive. Save the sheet as CSV."),
    "not text": N_("This is not a text file. Save it as CSV or OPML, in UTF-8."),
    "lists no feed": N_("The file lists no feed."),
    "quot": N_("A quotation mark is not closed."),
}
_OF_THE_ROBOT: dict[ProblemKind, str] = {
    "never": N_("The robot has not run yet."),
    "killed": N_("The robot’s last run was cut off. Tell the operator if this stays."),
    "failed": N_("The robot’s last run failed. Tell the operator if this stays."),
    "offline": N_("The robot could not reach the internet. Tell the operator if this stays."),
    "stuck": N_("The robot’s run is stuck. Tell the operator."),
    "stopped": N_("The robot has stopped running. Tell the operator."),
    "clock": N_("The server’s clock is wrong. Tell the operator."),
}


def of_read(reason: str | None) -> str:
    """Why a feed or a page gave nothing. Empty when there is no more to say than that."""
    return _sentence(_OF_A_READ, reason or "")


def feeds_named_in(reason: str | None) -> list[tuple[str, str]]:
    """The title and address of each feed that the operator is offered as a command."""
    offers = re.findall(
        r"(?:“([^“”]*)”: )?aubebot sources edit \d+ --url ('?http\S+)", reason or ""
    )
    return [(title, url.replace("'\"'\"'", "%27").strip("'")) for title, url in offers]


def of_address(reason: str) -> str:
    """Why an address, or a file of addresses, was not taken."""
    sentence = _sentence(_OF_AN_ADDRESS, reason) or _("This is not a web address.")
    if line := re.match(r"line (\d+)", reason):
        return _("Line %(line)s: %(why)s", line=line[1], why=sentence)
    return sentence


def of_robot(kind: ProblemKind) -> str:
    """One of the problems that `aubebot status` lists."""
    otherwise = N_("The robot needs attention. Tell the operator.")
    return _(_OF_THE_ROBOT.get(kind, otherwise))


def of_error(error: Exception) -> str:
    """Its message is already in the editor's language, but may end with a command to run."""
    return str(error).partition(" See: aubebot ")[0][:500]


def _sentence(sentences: Mapping[str, str], reason: str) -> str:
    for pattern, sentence in sentences.items():
        if found := re.search(pattern, reason[:1000]):
            return _(sentence, **found.groupdict())
    return ""
