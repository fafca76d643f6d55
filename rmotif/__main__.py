"""`python -m rmotif`"""

import sys

from rmotif.cli.app import main

sys.exit(main())
