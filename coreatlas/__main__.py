import sys

from coreatlas.cli import main

sys.exit(main())
