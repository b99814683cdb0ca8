"""A real server on loopback and a real Chromium, for tests, screenshots and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
STREAMLIT = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"))
CHART = ".js-plotly-plot .main-svg:has(.trace, .hm)"  # one with data on it
# The page's own clock times the quiet, so a busy machine delays it along with the page's timers.
_SETTLED = """() => new Promise((resolve, reject) => {
    const has = query => document.querySelector(query);
    const isDone = () => has('.stApp[data-test-script-state="notRunning"]')
        && has('h1, .stException')
        && !document.getAnimations().some(  // a script's, as when an expander opens
            motion => motion.constructor === Animation && motion.playState === 'running')
        && !has('[data-testid="stSkeleton"]')
        && [...document.querySelectorAll('.stPlotlyChart')].every(
            chart => !chart.checkVisibility() || chart.querySelector('.main-svg'));
    const began = performance.now();
    let quiet = 0;
    const stir = () => quiet = 0, changes = new MutationObserver(stir);
    addEventListener('scroll', stir, true);
    changes.observe(document, {subtree: true, childList: true});
    const timer = setInterval(() => {
        quiet = isDone() ? quiet + 1 : 0;
        if (quiet < 5 && performance.now() - began < 120000) return;
        clearInterval(timer);
        changes.disconnect();
        removeEventListener('scroll', stir, true);
        quiet < 5 ? reject(new Error('The page did not settle.')) : resolve();
    }, 25);
})"""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def await_health(url: str, process: subprocess.Popen[bytes]) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        try:
            direct.open(f"{url}/_stcore/health", timeout=2).close()
            return
        except OSError:
            if process.poll() is not None:
                break
            time.sleep(0.1)
    raise RuntimeError(f"The server at {url} did not start.")


@contextmanager
def serve(
    log: Path, command: Sequence[str] = STREAMLIT, prefix: str = "", **environment: str
) -> Iterator[tuple[str, subprocess.Popen[bytes]]]:
    """Start the dashboard in the log's folder, and give its URL and its process."""
    port = free_port()
    options = [f"--server.port={port}", "--server.headless=true", f"--server.baseUrlPath={prefix}"]
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*command, *options],
            stdout=output,
            stderr=output,
            cwd=log.parent,
            env=os.environ | environment,
        )
    try:
        url = f"http://127.0.0.1:{port}/{prefix}".rstrip("/")
        await_health(url, process)
        yield url, process
    finally:
        process.kill()
        process.wait()


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(), args=["--disable-gpu", *flags]
        )
        try:
            yield browser
        finally:
            browser.close()


def settle(page: Page) -> None:
    """Wait until the script has ended, its charts are drawn, and the page has stopped changing."""
    page.evaluate(_SETTLED)
