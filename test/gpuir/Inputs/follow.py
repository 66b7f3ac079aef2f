"""Follows a page in the working directory: writes its files, runs its commands, and compares what they print.

A file's block starts with a comment that names it. In what a command prints, `...` stands for anything.
"""

import re
import subprocess
import sys
from pathlib import Path

count = 0
for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", Path(sys.argv[1]).read_text(), re.DOTALL | re.MULTILINE):
    if kind != "console":
        Path(block.split()[1]).write_text(block)
        continue
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, shown = entry.split("\n", 1)
        ran = subprocess.run(
            ["bash", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
        )
        pattern = re.sub(r"^\\\.\\\.\\\.\\\n", lambda _: r"(?:.*\n)*?", re.escape(shown), flags=re.MULTILINE)
        is_expected = re.fullmatch(pattern.replace(r"\.\.\.", ".*"), ran.stdout)
        if not is_expected or ran.returncode != ("error:" in shown):
            sys.exit(f"$ {command}\nended with {ran.returncode} and printed\n{ran.stdout}\nThe page has\n{shown}")
        count += 1
assert count > 0
