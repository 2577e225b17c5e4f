"""Starts genclf from a checkout."""

import sys

from genclf_gui.__main__ import main

if __name__ == "__main__":
    sys.exit(main())
