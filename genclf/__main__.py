"""`python -m genclf` is the `genclf` command."""

import sys

from genclf_gui.__main__ import main

if __name__ == "__main__":
    sys.exit(main())
