"""`python -m trundle` is the `trundle` command."""

from trundle.cli.main import main

if __name__ == "__main__":
    main()
