import sys

from handcue.app.cli.main import main

if __name__ == "__main__":  # the virtual camera's process imports this too
    sys.exit(main())
