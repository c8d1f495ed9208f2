"""How soon the playground redraws after a drag, on 500 made-up points in real JupyterLab.

Run from the project root: python -m benchmarks.drag

A time runs from the browser's pointer event to the end of the first frame that shows Python's
answer for that position. The fast drag sends a move every few milliseconds without waiting.
"""

import math
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests import lab_driver

TARGET_MS = 50
MOVES = 100
FAST_MOVES = 500
CELL = """
import knnlab, numpy as np
rng = np.random.default_rng(0)
X = rng.uniform(0, 10, (500, 2))
knnlab.playground(X, np.digitize(X[:, 0] + rng.normal(size=500), [3.3, 6.6]), k=15)
"""
STOPWATCH = """root => {
    let moved;
    root.addEventListener("pointermove", (event) => (moved = event.timeStamp), true);
    window.nextRedraw = () => new Promise((resolve) => {
        const observer = new MutationObserver(() => {
            if (root.dataset.state !== "idle") return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - moved)));
        });
        observer.observe(root, { attributeFilter: ["data-state"] });
    });
}"""
FAST_DRAG = """async (plot, pixels) => {
    for (const [clientX, clientY] of pixels) {
        await new Promise((resolve) => setTimeout(resolve));
        plot.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, bubbles: true }));
    }
    return nextRedraw();
}"""


def circle(playground: lab_driver.PlaygroundOnPage, stops: int) -> list[list[float]]:
    """Pixels around the middle of the plot, far enough apart that each is a new position."""
    angles = np.arange(stops) * math.tau / 50
    return [playground.pixel(5 + 4 * math.cos(a), 5 + 4 * math.sin(a)) for a in angles]


def slow_drag(playground: lab_driver.PlaygroundOnPage) -> list[float]:
    """Milliseconds from each move to its redraw."""
    times = []
    for pixel in circle(playground, MOVES):
        playground.page.evaluate("() => { window.redraw = nextRedraw() }")
        playground.page.mouse.move(*pixel)
        times.append(playground.page.evaluate("window.redraw"))
    return times


def watch_traffic(lab: lab_driver.Lab) -> list[int]:
    """A list that grows by +1 for each request on the kernel's socket and -1 for each answer."""
    traffic: list[int] = []
    for socket in lab.sockets:
        for event, step in (("framesent", 1), ("framereceived", -1)):

            def count(frame: bytes | str, step: int = step) -> None:
                if '"request"' in str(frame):
                    traffic.append(step)

            socket.on(event, count)
    return traffic


def measure(lab: lab_driver.Lab, regions: bool) -> bool:
    """Print one line for a slow drag and one for a fast drag, and say whether both pass."""
    playground = lab.playground()
    playground.control("regions").set_checked(regions)
    playground.settle()
    playground.root.evaluate(STOPWATCH)
    playground.grab_query()
    median, p95 = np.percentile(slow_drag(playground), [50, 95])
    traffic = watch_traffic(lab)
    lag = playground.plot.evaluate(FAST_DRAG, circle(playground, FAST_MOVES))
    playground.page.mouse.up()
    in_flight = np.cumsum(traffic).max()
    print(f"Decision regions {'on' if regions else 'off'}")
    print(f"  {MOVES} moves: median {median:.0f} ms, 95th percentile {p95:.0f} ms")
    print(
        f"  {FAST_MOVES} fast moves: {traffic.count(1)} requests, at most {in_flight} in flight, "
        f"last redraw {lag:.0f} ms after the last move"
    )
    return bool(p95 <= TARGET_MS and in_flight == 1)


def main() -> None:
    path = lab_driver.find_browser() or sys.exit(lab_driver.NO_BROWSER)
    with (
        tempfile.TemporaryDirectory() as folder,
        lab_driver.lab_server(folder) as server,
        lab_driver.headless_browser(path) as browser,
    ):
        lab_driver.write_notebook(Path(folder, "drag.ipynb"), CELL)
        lab = lab_driver.Lab(browser, server, "drag.ipynb")
        lab.run_all()
        met = all([measure(lab, regions=False), measure(lab, regions=True)])
    print(f"95% of redraws within {TARGET_MS} ms, and no backlog: {'yes' if met else 'no'}")
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
