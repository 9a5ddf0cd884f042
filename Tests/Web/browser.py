"""Drive Chromium through the web example's page, and check the downloads. Usage: browser.py SERVER [SCREENSHOTS]"""

import sys
import tempfile
import urllib.request
from pathlib import Path
from xml.etree import ElementTree

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webelement import WebElement
from serving import ROOT, long_track, serving, wait_until

SAMPLES: Path = ROOT / "Samples"
MARKUP: str = "<img src=x onerror=\"document.title='run'\"><b>&amp;"


class Page:
    def __init__(self, address: str, folder: Path) -> None:
        self.address: str = address
        self.folder: Path = folder
        self.downloads: Path = folder / "downloads"
        self.downloads.mkdir()
        options = webdriver.ChromeOptions()
        # Chromium's sandbox cannot start as root, and it needs nothing but the server under test.
        for flag in ("headless=new", "no-sandbox", "no-proxy-server", "disable-dev-shm-usage", "hide-scrollbars"):
            options.add_argument(f"--{flag}")
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        options.add_experimental_option("prefs", {"download.default_directory": str(self.downloads)})
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)

    def open(self, width: int = 1240, scheme: str = "light") -> None:
        size: dict[str, object] = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        features: list[dict[str, str]] = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.driver.get(self.address)
        self.settle()

    def settle(self) -> None:
        wait_until(lambda: self.find("body").get_attribute("data-state") == "idle", "the page is idle")

    def find(self, selector: str) -> WebElement:
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector: str) -> str:
        return str(self.find(selector).text)

    def press(self, selector: str, key: str = Keys.SPACE) -> None:
        """Everything is done by keyboard."""
        self.find(selector).send_keys(key)
        self.settle()

    def write(self, name: str, content: str | bytes) -> Path:
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return self.folder / name

    def add(self, *files: Path) -> None:
        self.find("#picker").send_keys("\n".join(map(str, files)))
        self.settle()

    def offer(self, event: str, forms: dict[str, str]) -> None:
        script: str = """
            const [name, forms] = arguments, offered = new DataTransfer();
            for (const [type, text] of Object.entries(forms)) offered.setData(type, text);
            const details = {clipboardData: offered, dataTransfer: offered, bubbles: true, cancelable: true};
            document.body.dispatchEvent(new (name === "paste" ? ClipboardEvent : DragEvent)(name, details));"""
        self.driver.execute_script(script, event, forms)
        self.settle()

    def row(self, suffix: str) -> WebElement:
        return self.driver.find_element(By.XPATH, f"//li[@class='format'][h3/small='.{suffix}']")

    def download(self, suffix: str) -> tuple[str, str]:
        self.row(suffix).find_element(By.TAG_NAME, "button").send_keys(Keys.ENTER)
        wait_until(lambda: list(self.downloads.glob(f"*.{suffix}")), "the download is there")
        self.settle()
        (file,) = self.downloads.glob(f"*.{suffix}")
        content: str = file.read_text()
        file.unlink()
        return file.name, content

    def expect(self, selector: str, *words: str) -> None:
        text: str = self.text(selector)
        assert all(word in text for word in words), (
            f"{selector} says {text!r}, and the error is {self.text('#error')!r}"
        )

    def show(self, name: str) -> None:
        if len(sys.argv) > 2:
            self.driver.save_screenshot(f"{sys.argv[2]}/{name}.png")


def a_ride(page: Page) -> None:
    page.open()
    page.show("empty")
    page.add(SAMPLES / "ride.gpx")
    page.expect("#contents", "4 waypoints and 1 track", "30.7 km", "Station")
    wait_until(lambda: page.find("#picture").get_property("naturalWidth"), "the picture is shown")
    page.expect("#formats li", ".gpx", "Keeps everything")
    assert "an activity has no waypoints" in page.row("fit").text
    page.show("ride")
    name, content = page.download("geojson")
    assert (name, "Saturday loop" in content) == ("ride.geojson", True)
    page.press("#edits-group summary", Keys.ENTER)
    page.press("[aria-label='Value for simplify']", "10" + Keys.ENTER)
    page.show("edits")
    assert page.download("gpx")[1].count("<trkpt") == 10
    assert not page.driver.execute_script("return arguments[0].checkVisibility()", page.row("loc"))
    page.press("#rare-group summary", Keys.ENTER)
    wait_until(lambda: "Not checked" not in page.text("#rare-formats"), "the rare formats are checked")


def address_books(page: Page) -> None:
    page.open(scheme="dark")
    card: str = "BEGIN:VCARD\nVERSION:3.0\nFN:Mara Lind\nEMAIL:mara@example.org\nTEL:+1 202 555 0100\nEND:VCARD\n"
    table: str = "Name,E-mail,Medical notes\nMara Lind,mara@example.org,asthma\nAnn Berg,ann@example.org,\n"
    page.add(page.write("phone.vcf", card), page.write("club.csv", table))
    page.expect("#changes", "Merge 1 duplicate")
    page.press("#unique")
    page.press("#fields-group summary", Keys.ENTER)
    page.press("#fields [value*=MEDICAL]")
    page.expect("#trial", "merged 1 duplicate")
    page.show("books")
    name, content = page.download("vcf")
    assert (name, content.count("BEGIN:VCARD"), "555 0100" in content, "asthma" in content) == (
        "merged.vcf",
        2,
        True,
        False,
    )
    page.press("#compare", Keys.ENTER)
    page.expect("#differences", "From phone.vcf to club.csv", "phone numbers: missing", "1 added")
    page.show("differences")


def a_calendar(page: Page) -> None:
    page.open(width=375)
    page.add(SAMPLES / "work.ics")
    page.expect("#contents", "3 events and 1 to-do")
    page.show("phone")
    page.press("#edits-group summary", Keys.ENTER)
    page.press("#edits [value=expand]")
    page.expect("#error", "needs a value")
    page.press("[aria-label='Value for expand']", "2025-04-01..2025-04-30" + Keys.ENTER)
    assert page.driver.execute_script("return document.documentElement.scrollWidth") <= 375
    page.show("phone-edits")
    assert page.download("csv")[1].count("\nStandup") == 3


def pasted_things(page: Page) -> None:
    page.open()
    link: str = "https://www.openstreetmap.org/?mlat=47.26808&mlon=8.57747"
    page.offer("paste", {"text/html": f"<a href='{link}'>here</a>", "text/plain": link})
    page.expect("#records", "1 place")
    page.show("link")
    assert 'lat="47.26808" lon="8.57747"' in page.download("gpx")[1]
    page.open()
    page.offer("drop", {"text/plain": "Best regards\nJane Doe\njane@example.org\nPhone: +1 206 555 0100"})
    page.show("signature")
    assert "FN:Jane Doe" in page.download("vcf")[1]


def bad_files(page: Page) -> None:
    page.open()
    whole: bytes = long_track(100)
    page.add(page.write("cut.gpx", whole[: whole.rindex(b"<time>")]))
    page.expect("#damage", "cut.gpx:100")
    assert not page.find("#saving").is_displayed()
    page.show("damage")
    page.press("#salvage", Keys.ENTER)
    assert page.download("gpx")[1].count("<trkpt") == 99
    page.open()
    page.add(page.write("letter.pdf", "%PDF-1.4"))
    page.expect("#error", "letter.pdf is a PDF", "it reads")
    page.show("error")
    page.open()
    page.add(page.write("quiz.csv", "Event,Date\nQuiz,03/05/2025\n"))
    page.expect("#error", "csv.dates")
    page.press("#options-group summary", Keys.ENTER)
    page.press("[name='csv.dates']", "dmy" + Keys.ENTER)
    assert "DTSTART;VALUE=DATE:20250503" in page.download("ics")[1]


def a_name_full_of_markup(page: Page) -> None:
    page.open()
    cell: str = MARKUP.replace('"', '""')
    page.add(page.write(f"{MARKUP}.csv", f'name,lat,lon,"{cell}"\n"{cell}",1,2,x\n'))
    page.expect("#files", MARKUP)
    page.expect("#table", MARKUP)
    assert (page.driver.title, page.driver.find_elements(By.CSS_SELECTOR, "b, img[onerror]")) == ("Ferry", [])
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    picture = ElementTree.parse(opener.open(page.find("#picture").get_property("src")))
    assert {element.tag.partition("}")[2] for element in picture.iter()} <= {
        "svg",
        "g",
        "rect",
        "text",
        "path",
        "circle",
    }
    assert MARKUP[:20] in "".join(picture.getroot().itertext())
    page.show("markup")
    assert ElementTree.fromstring(page.download("gpx")[1]).findtext("{*}wpt/{*}name") == MARKUP


def long_work(page: Page) -> None:
    page.open()
    page.find("#picker").send_keys(str(page.write("long.gpx", long_track(400_000))))
    wait_until(lambda: "Checking" in page.text("#status") and page.find("#saving").is_displayed(), "it shows progress")
    page.show("progress")
    page.press("#cancel", Keys.ENTER)
    page.expect("#status", "Cancelled", "Go on")
    page.expect("#saving", "Not checked yet")


def main() -> None:
    with serving() as server, tempfile.TemporaryDirectory() as folder:
        page = Page(f"http://127.0.0.1:{server.port}/", Path(folder))
        try:
            for test in (a_ride, address_books, a_calendar, pasted_things, bad_files, a_name_full_of_markup, long_work):
                test(page)
                # An error of a script, or anything that the policy has had to stop, is in the log.
                log: list[str] = [
                    entry["message"] for entry in page.driver.get_log("browser") if entry["level"] == "SEVERE"
                ]
                assert not log, log
                print(f"passed: the page with {test.__name__.replace('_', ' ')}", flush=True)
            page.open()
            wait_until(lambda: not server.files(), "the files of pages that were left are gone")
        finally:
            page.show("last")
            page.driver.quit()


if __name__ == "__main__":
    main()
