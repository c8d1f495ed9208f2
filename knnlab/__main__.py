"""`python -m knnlab` is the same as the `knnlab` command."""

import sys

from knnlab.cli import main

if __name__ == "__main__":
    sys.exit(main())
