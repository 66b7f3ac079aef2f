"""Writes the bytes of the first object in printed IR, from standard input, to standard output."""

import re
import sys

text = re.findall(rb'(?:bin|offload|assembly) = "([^"]*)"', sys.stdin.buffer.read())[0]
sys.stdout.buffer.write(
    re.sub(rb"\\(\\|..)", lambda it: it[1] if it[1] == b"\\" else bytes.fromhex(it[1].decode()), text)
)
