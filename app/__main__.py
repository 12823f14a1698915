import sys

from handcue.app.cli import main

sys.exit(main())
