"""The studio in headless Chromium, from a click until its answer shows."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.inputs import chair_file
from benchmarks.timing import header, row, seconds

PATIENCE = 200_000  # Milliseconds.


def visit(page: Page, chair: Path) -> None:
    log = page.get_by_label("What was understood")

    def answered(act: Callable[[], None]) -> float:
        before, start = log.input_value(), time.perf_counter()
        act()
        while log.input_value() == before:
            if time.perf_counter() - start > PATIENCE / 1000:
                raise TimeoutError("The studio did not answer.")
            page.wait_for_timeout(20)
        return time.perf_counter() - start

    row("The page shows a chair", seconds(lambda: expect(log).not_to_have_value("", timeout=PATIENCE)))
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Or upload a mesh").click()
    row("Uploading and fitting a file", answered(lambda: chooser.value.set_files(chair)))
    for title, text in (("The first edit", "these legs look flimsy"), ("The next", "make it a little wider")):
        page.get_by_label("Instruction", exact=True).fill(text)
        row(title, answered(page.get_by_role("button", name="Apply").click))


def main(mesh: Path | None) -> None:
    header("In the studio", "Seconds")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "shapewalk_hf", "studio", "--no-browser", "--port", str(port)]
    start, server = time.perf_counter(), psutil.Popen(command, stdout=subprocess.DEVNULL)
    try:
        while not any(found.status == "LISTEN" for found in server.net_connections()):
            if server.poll() is not None:
                sys.exit("The studio did not start.")
            time.sleep(0.1)
        row("Starting", time.perf_counter() - start)
        with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
            flags = ["--disable-background-networking", "--enable-unsafe-swiftshader"]
            page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
            page.goto(f"http://127.0.0.1:{port}")
            visit(page, chair_file(mesh, Path(scratch)))
    finally:
        server.kill()
