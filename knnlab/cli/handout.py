"""A lesson as one HTML page that holds its own styles, formulas and figures, and no script."""

import re
from html import escape
from pathlib import Path
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from knnlab.cli.course import SOLUTIONS, Cell, Lesson, exercise_in

_COURSE = "A course on k-nearest neighbors"
_FOLD = re.compile(r"<details>\s*<summary>(.*?)</summary>(.*?)</details>", re.DOTALL)
_LESSON_LINK = re.compile(r'(<a href="\d\d_\w+)\.ipynb')
_COLORS = HtmlFormatter(style="default", nowrap=True)


def index_page(lessons: list[Lesson], with_solutions: bool) -> str:
    items = []
    for lesson in lessons:
        solutions = f" [Solutions]({SOLUTIONS}/{lesson.name}.html)" if with_solutions else ""
        items.append(f"**[{lesson.title}]({lesson.name}.html)**\\\n{lesson.summary}{solutions}")
    return _page(_COURSE, _prose("\n\n".join([f"# {_COURSE}", *items])))


def lesson_page(lesson: Lesson, worked: bool) -> str:
    """Unless the lesson is a worked copy, its solutions are left out.

    Paper cannot unfold, so in print the hints move to the end, where they spoil nothing.
    """
    body, hints, exercise = [], [], None
    for cell in lesson.cells:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code":
            body.append(_code_cell(cell, show_outputs=worked or not exercise_in(cell)))
        elif exercise:
            folds = [fold for fold in _FOLD.finditer(source) if fold[1] != "Solution"]
            body.append(_prose(_FOLD.sub("", source)))
            body += [f'<div class="on-screen">{_prose(fold[0])}</div>' for fold in folds]
            hints.append(f"### {lesson.exercises[exercise]}")
            hints += [f"**{fold[1]}.** {fold[2].strip()}" for fold in folds if "Hint" in fold[1]]
        else:
            body.append(_prose(source))
        exercise = exercise_in(cell)
    if hints and not worked:
        appendix = _prose("\n\n".join(["## Hints", *hints]), anchors=False)
        body.append(f'<section class="on-paper">{appendix}</section>')
    index = "../index.html" if worked else "index.html"
    navigation = f'<nav class="on-screen"><a href="{index}">All lessons</a></nav>'
    return _page(lesson.title, "\n".join([navigation, *body]))


def _page(title: str, body: str) -> str:
    style = Path(__file__).with_name("handout.css").read_text(encoding="utf-8")
    colors = "\n".join(_COLORS.get_token_style_defs("code"))
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{style}{colors}\n</style>\n</head>\n"
        f"<body>\n<main>\n{body}\n</main>\n</body>\n</html>"
    )


def _prose(markdown: str, anchors: bool = True) -> str:
    reader = MarkdownIt("commonmark", {"highlight": _colored}).enable("table")
    reader.use(dollarmath_plugin, renderer=_formula, double_inline=True, allow_labels=False)
    if anchors:  # named as JupyterLab names them, so that a link to a heading works in both
        reader.use(anchors_plugin, max_level=3, slug_func=lambda title: title.replace(" ", "-"))
    return _LESSON_LINK.sub(r"\1.html", reader.render(markdown))


def _formula(latex: str, options: dict[str, Any]) -> str:
    mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    # A browser would space the bars of |a - b| as it does a plus sign.
    return mathml.replace(">&#x0007C;</mo>", ' lspace="0" rspace="0">|</mo>')


def _colored(code: str, language: str = "python", _attributes: str = "") -> str:
    return highlight(code, PythonLexer(), _COLORS) if language == "python" else escape(code)


def _code_cell(cell: Cell, show_outputs: bool) -> str:
    code = f"<pre><code>{_colored(''.join(cell['source']))}</code></pre>"
    outputs = "".join(map(_output, cell["outputs"])) if show_outputs else ""
    return f'<div class="cell">{code}<div class="output">{outputs}</div></div>'


def _output(output: dict[str, Any]) -> str:
    forms = output.get("data") or {"text/plain": output["text"]}
    if "image/png" in forms:
        about = output["metadata"]["image/png"]
        return (
            f'<img alt="{escape(about["alt"])}" width="{about["width"]}" '
            f'src="data:image/png;base64,{"".join(forms["image/png"]).strip()}">'
        )
    if "text/html" in forms:
        html = "".join(forms["text/html"])
        # In JupyterLab this stands in for a figure's alt text. Here it would be read out twice.
        return "" if "sr-only" in html else html
    return f"<pre>{escape(''.join(forms['text/plain']))}</pre>"
