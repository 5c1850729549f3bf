"""Make docs/desk.png from an invented morning: python -m scripts.desk_screenshot"""

from benchmarks._installation import installation
from tests.support.desk import COPIED, browser_page, morning, press, running_desk, sign_in
from tests.support.robot import ROOT

TEXT = f"Depuis dimanche, une turbine immergée donne 2,4 MW aux habitants de l’île. {COPIED}"

with (
    installation() as robot,
    running_desk(robot) as desk,
    browser_page(viewport={"width": 1400, "height": 900}) as page,
):
    morning(robot.db)
    sign_in(page, desk, "Editor")
    page.goto(f"{desk}/stories/1")
    press(page, "Take")
    page.get_by_label("Headline").fill("Kervaro s’éclaire à la force des marées")
    page.get_by_label("Draft", exact=True).fill(TEXT)
    press(page, "Save and check")
    page.goto(f"{desk}/stories/1?checked")
    page.screenshot(path=ROOT / "docs" / "desk.png")
