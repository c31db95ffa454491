"""Driving SimCord's page in Chromium."""

import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@asynccontextmanager
async def open_page(url, width=1100, height=900):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", *OFFLINE])
        page = await browser.new_page(viewport={"width": width, "height": height})
        await page.goto(url)
        yield page
        await browser.close()
