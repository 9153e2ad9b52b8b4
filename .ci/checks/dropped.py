"""Starts foxconv.exe under Wine as Explorer does, alone in a console, and as a shell does: dropped.py WINE EXE"""

import os
import pty
import re
import select
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

FIXTURE = Path(__file__).resolve().parents[2] / "fixtures" / "fox-anatomy.zip"
PROMPT = "Press Enter to close this window."
WORKBENCH = re.compile(r"(http://127\.0\.0\.1:\d+/\w+/).*Keep this window open", re.DOTALL)
LONGEST_SILENCE_S = 300


def on_windows(path: Path) -> str:
    return "Z:" + str(path.resolve()).replace("/", "\\")


def in_console(command: list[str], folder: Path) -> tuple[int, str]:
    """The exit code and the window's text. A prompt is answered, once it is seen to hold the window open.

    The workbench never ends, so for that they are the status and the text of its state.
    """
    window, terminal = pty.openpty()
    subprocess.run(["stty", "cols", "400", "rows", "100"], stdin=terminal, check=True)
    process = subprocess.Popen(command, cwd=folder, stdin=terminal, stdout=terminal, stderr=terminal)
    shown, text, silence, is_answered = b"", "", 0, False
    try:
        while True:
            if select.select([window], [], [], 1)[0]:
                shown, silence = shown + os.read(window, 65536), 0
                # Wine draws spaces by moving the cursor.
                spaced = re.sub(r"\x1b\[\d*C", " ", shown.decode(errors="replace"))
                text = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", spaced)
            elif process.poll() is not None:
                assert is_answered == (PROMPT in text), "the window closed by itself"
                return process.returncode, text
            elif workbench := WORKBENCH.search(text):
                direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                with direct.open(workbench[1] + "state") as answer:
                    return answer.status, answer.read().decode()
            elif PROMPT in text and not is_answered:
                os.write(window, b"\r")
                is_answered = True
            else:
                silence += 1
                assert silence < LONGEST_SILENCE_S, text
    finally:
        process.kill()


def main(wine: str, exe: str, desk: Path) -> None:
    program, start = on_windows(Path(exe)), desk / "elsewhere"
    files = [desk / "my downloads" / "fox.zip", desk / "my downloads" / "cut.glb", desk / "more" / "fox.zip"]
    start.mkdir()
    for file in files:
        file.parent.mkdir(exist_ok=True)
        shutil.copy(FIXTURE, file)
    files[1].write_text("glTF")

    for dropped_project in [[], [on_windows(desk / "my-mod")]]:
        code, text = in_console([wine, program, *dropped_project], start if dropped_project else desk)
        assert code == 200 and "me.my-mod" in text, text

    for dropped, expected in [(files[:1], 0), (files, 1)]:
        code, text = in_console([wine, program, *map(on_windows, dropped)], start)
        assert code == expected and "index.html" in text and PROMPT in text, text
        for made in ["fox/fox.skan", "_preview/fox.html", "_preview/index.html"]:
            assert all((file.parent / "out" / made).exists() for file in dropped), made
    assert "cut short" in text and not any(start.iterdir()), text

    code, text = in_console([wine, "cmd", "/c", program, on_windows(files[0])], start)
    assert code == 0 and PROMPT not in text, text
    assert (start / "out/fox/fox.skan").exists() and not (start / "out/_preview").exists()
    print("dropped files convert, a double click opens the workbench, and a shell's run is as ever")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], Path(scratch))
