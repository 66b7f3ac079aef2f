"""Prints the program of a seed."""

import argparse
import sys

from . import program, tensor_program

parser = argparse.ArgumentParser(prog="python3 -m utils.programs", description=__doc__)
parser.add_argument("seed", type=int)
parser.add_argument("--tensors", action="store_true", help="one on tensors and complex numbers")
options = parser.parse_args()
sys.stdout.write((tensor_program if options.tensors else program)(options.seed))
