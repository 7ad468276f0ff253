"""Take docs/page.png from the real page: python -m docs.screenshot"""

from pathlib import Path

from benchmarks.live import chromium, serving, settle

if __name__ == "__main__":
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 900}, device_scale_factor=1.5)
        page.goto(server.url)
        page.get_by_role("button", name="Try an example").click()
        page.locator(".score").wait_for()
        settle(page)
        # End the picture under the chart, whatever the findings above it take.
        chart = page.locator(".card:has(.map)").bounding_box()
        page.set_viewport_size({"width": 1200, "height": round(chart["y"] + chart["height"] + 13)})
        page.screenshot(path=Path(__file__).with_name("page.png"))
