"""A model's answers, an editor without a browser, and Hugo."""

import json
import shutil
import subprocess
import time

from lxml import html
from werkzeug.datastructures import MultiDict

from aubebot.newsroom.drafts.content import Content
from aubebot.newsroom.drafts.material import Material
from aubebot.newsroom.drafts.outline import Draft
from tests.newsroom.samples import story_of

HEADLINE, TEXT = "La mer éclaire la Bretagne", "Le courant marin fournit désormais 1,2 MW."
GOOD = f"# {HEADLINE}\n\n{TEXT}"
HANG = object()  # an answer that never comes


def completion(content, finish_reason="stop"):
    choice = {"message": {"content": content}, "finish_reason": finish_reason}
    return 200, json.dumps({"choices": [choice]})


def material_of(*entries, **others):
    return Material(1, story_of(*entries).items, **others)


def draft_of(material, **content):
    return Draft(material, Content(**{"headline": HEADLINE, "text": TEXT} | content))


def until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


class Tab:
    """One opening of a story's page, whose forms are sent as a browser would send them."""

    def __init__(self, client, story=1):
        self.client = client
        self._show(client.get(f"/stories/{story}", follow_redirects=True))

    def _show(self, answer):
        assert answer.status_code == 200, answer.text
        self.page = html.fromstring(answer.text)
        self.form = self.page.get_element_by_id("draft-form")
        self.values = MultiDict(self.form.form_values())
        for field in self.page.xpath("//input[@form='draft-form']"):
            if not field.checkable or field.checked:
                self.values.add(field.name, field.get("value"))
        self.values["text"] = self.values["text"].removeprefix("\n")

    @property
    def shown(self):
        return " ".join(self.page.text_content().split())

    def _send(self, action, values):
        for name, value in values.items():
            self.values.setlist(name, value if isinstance(value, list) else [value])
        self.values["serial"] = int(self.values["serial"]) + bool(values)
        self.values["action"] = action
        return self.client.post(self.form.action, data=self.values, follow_redirects=True)

    def type(self, **values):
        """Returns the answer to the autosave."""
        return self._send("autosave", values).json

    def press(self, label, **values):
        button = next(b for b in self.form.iter("button") if label in b.text_content())
        answer = self._send(button.get("value"), values)
        if answer.mimetype != "text/html":
            return answer
        self._show(answer)
        return self

    def publish(self, url, **values):
        [form] = self.page.find_class("publish")
        data = dict(form.form_values()) | {"url": url} | values
        self._show(self.client.post(form.action, data=data, follow_redirects=True))
        return self


def built_by_hugo(bundle, site):
    """The folder of the page that Hugo makes of a bundle."""
    shutil.copytree(bundle, site / "content" / bundle.name)
    (site / "config.toml").write_text('baseURL = "https://aube.test/"\n')
    layouts = site / "layouts" / "_default"
    layouts.mkdir(parents=True)
    (layouts / "list.html").write_text("{{ .Title }}")
    (layouts / "single.html").write_text(
        '<!doctype html><meta charset="utf-8">{{ template "_internal/opengraph.html" . }}'
        "<h1>{{ .Title }}</h1><h2>{{ .Description }}</h2>{{ .Content }}"
    )
    subprocess.run(["hugo", "--quiet", "--source", site, "--cacheDir", site / "cache"], check=True)
    return site / "public" / bundle.name
