#!/usr/bin/python3 -I
"""Installed under each command's name. Finds the rest beside itself, so a prefix can move."""

import os
import sys

if __name__ == "__main__":
    prefix = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
    sys.path.insert(0, os.path.join(prefix, "lib", "cordon", "python"))
    from cordon.cli import main

    compiler = os.path.basename(os.path.realpath(__file__)).partition("-")[2]
    sys.exit(main([compiler, *sys.argv[1:]] if compiler else sys.argv[1:]))
