#!/usr/bin/python3 -I
"""Installed as bin/cordon. Finds the rest beside itself, so a prefix can be moved."""

import os
import sys

if __name__ == "__main__":
    prefix = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
    sys.path.insert(0, os.path.join(prefix, "lib", "cordon", "python"))
    from cordon.cli import main

    sys.exit(main(sys.argv[1:]))
