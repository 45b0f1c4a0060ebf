import os
from pathlib import Path

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 700}
_TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"


def inspect(page, name):
    """At both widths, nothing sticks out and axe-core finds no serious fault.

    With SCREENSHOTS set to a folder, it also saves a picture of each there.
    """
    from axe_playwright_python.sync_playwright import Axe

    page.wait_for_load_state()
    before = page.viewport_size
    for device, size in {"desktop": DESKTOP, "phone": PHONE}.items():
        page.set_viewport_size(size)
        if folder := os.environ.get("SCREENSHOTS"):
            path = Path(folder) / f"{name}-{device}.png"
            page.screenshot(path=path, full_page=True, animations="disabled")
        assert not page.evaluate(_TOO_WIDE), f"{name} scrolls sideways on a {device}."
        faults = [
            (fault["id"], fault["help"], [node["html"][:200] for node in fault["nodes"][:3]])
            for fault in Axe().run(page).response["violations"]
            if fault["impact"] in ("serious", "critical")
        ]
        assert not faults, f"{name} on a {device}: {faults}"
    page.set_viewport_size(before)
