import sys

from handcue.app.cli.main import main

sys.exit(main())
