"""The studio as a visitor meets it, in headless Chromium. Set SCREENSHOTS to a folder to keep pictures."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import numpy as np
import psutil
import pytest
import trimesh
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from shapewalk_hf import Shape
from shapewalk_hf.data.chains import Chains
from shapewalk_hf.studio.app import LARGEST_UPLOAD

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {"GRADIO_TEMP_DIR": str(tmp_path_factory.mktemp("gradio")), "GRADIO_SERVER_NAME": "127.0.0.2"}
    command = [sys.executable, "-m", "shapewalk_hf", "studio", "--no-browser", "--port", str(port)]
    with psutil.Popen(command, env=os.environ | settings, stdout=subprocess.DEVNULL) as process:
        try:
            while not (listening := [found for found in process.net_connections() if found.status == "LISTEN"]):
                assert process.poll() is None
                time.sleep(0.2)
            assert [found.laddr for found in listening] == [("127.0.0.1", port)]
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture(scope="module")
def visit(server):
    """Opens the page as a new visitor. A request to any other host is stopped, and fails the tests."""
    strays = []

    def guard(route):
        strays.append(route.request.url)
        route.abort()

    def visit():
        page = browser.new_context(viewport={"width": 1280, "height": 900}).new_page()
        page.route(lambda url: not url.startswith((server, "blob:", "data:")), guard)
        page.goto(server)
        expect(log(page)).to_have_value("chair: a chair, fitted with a score of 1.00.")
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, "--enable-unsafe-swiftshader"])
        yield visit
    assert not strays


def log(page):
    return page.get_by_label("What was understood")


def told(page, text, label="What was understood"):
    expect(page.get_by_label(label)).to_have_value(re.compile(re.escape(text)))


def say(page, instruction):
    page.get_by_label("Instruction", exact=True).fill(instruction)
    page.get_by_role("button", name="Apply").click()


def downloaded(page, suffix, folder):
    page.get_by_label(suffix, exact=True).check()
    page.get_by_role("button", name="Make the file").click()
    with page.expect_download() as download:
        page.locator(f"a[download$='_edited{suffix}']").click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def drawn(page, index):
    """The pixels of a viewer, once it shows something."""
    for _ in range(100):
        pixels = np.asarray(Image.open(io.BytesIO(page.locator("canvas:visible").nth(index).screenshot())), float)
        if (pixels[..., 2] - pixels[..., 0] > 40).mean() > 0.01:
            return pixels
        page.wait_for_timeout(200)
    raise AssertionError("The viewer stays empty.")


def keep(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)


def test_a_visitor_edits_turns_undoes_slides_and_downloads(visit, tmp_path):
    page = visit()
    say(page, "add armrests")
    told(page, "1. add armrests")
    before = drawn(page, 1)
    box = page.locator("canvas").nth(1).bounding_box()
    page.mouse.move(box["x"] + 100, box["y"] + 200)
    page.mouse.down()
    page.mouse.move(box["x"] + 160, box["y"] + 200, steps=3)
    page.mouse.up()
    assert np.abs(drawn(page, 1) - before).mean() > 0.5
    say(page, "remove the backrest")
    told(page, "2. remove the backrest")
    page.get_by_text("Undo", exact=True).click()
    expect(log(page)).not_to_have_value(re.compile("backrest"))
    page.get_by_label("range slider for seat height").click(position={"x": 120, "y": 4})
    told(page, "2. seat_height=")
    shape = Shape.load(downloaded(page, ".json", tmp_path))
    assert shape.params["arms"] != "none" and shape.params["has_back"]
    assert shape.params["seat_height"] != Shape.default("chair").params["seat_height"]
    page.get_by_text("Undo", exact=True).click()
    expect(page.get_by_label("number input for seat height")).to_have_value("0.45")

    page.get_by_label("Editor").click()
    page.get_by_role("option", name="shapewalk-diffusion").click()
    say(page, "change to a pedestal base")
    told(page, "2. change to a pedestal base")
    drawn(page, 1)
    keep(page, "edit")
    page.context.close()


def test_an_upload_comes_back_in_its_own_units_and_stays_with_its_visitor(visit, tmp_path):
    page, other = visit(), visit()
    Shape.default("table").mesh().apply_scale(1000).export(tmp_path / "My Täble.STL", "stl")
    page.get_by_label("Unit", exact=True).click()
    page.get_by_role("option", name="mm", exact=True).click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Or upload a mesh").click()
    chooser.value.set_files(tmp_path / "My Täble.STL")
    told(page, "a table")
    say(page, "make it 10 cm taller")
    told(page, "1. make it 10 cm taller")
    height = trimesh.load_mesh(downloaded(page, ".stl", tmp_path)).extents[1]
    assert height == pytest.approx(1000 * Shape.default("table").mesh().extents[1] + 100, abs=5)
    drawn(page, 0)
    keep(page, "upload")
    page.context.close()

    other.get_by_text("Undo", exact=True).click()
    told(other, "nothing to undo", "Not done")
    say(other, "<img src=x onerror=\"document.title='run'\"> **purple**")
    told(other, "src x onerror", "Not done")
    assert other.title() == "ShapeWalk studio" and not other.locator("img[src=x]").count()
    keep(other, "refusal")
    other.context.close()


def test_a_described_shape_is_made_and_edited(visit):
    page = visit()
    page.get_by_label("Or describe one").fill("a fancy low round blue table with three legs")
    page.keyboard.press("Enter")
    told(page, "3 x leg. Not used: fancy.")
    say(page, "thicker legs")
    told(page, "1. thicker legs")
    drawn(page, 1)
    keep(page, "create")
    page.context.close()


def test_the_dataset_tab_steps_through_a_chain(visit):
    page, row = visit(), Chains()[0]
    page.get_by_role("tab", name="Dataset").click()
    told(page, row["instructions"][0][0], "Instructions")
    page.get_by_role("button", name="Next").click()
    told(page, row["instructions"][1][0], "Instructions")
    drawn(page, 1)
    keep(page, "dataset")
    page.context.close()


def test_an_upload_over_the_limit_is_refused(server):
    files = {"files": ("big.stl", bytes(LARGEST_UPLOAD + 1))}
    assert httpx.post(f"{server}/gradio_api/upload", files=files, trust_env=False, timeout=60).status_code == 413
