"""`python -m c128basic`."""

import sys

from c128basic.cli.main import main

sys.exit(main())
