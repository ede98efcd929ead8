"""`python -m trundle` is the `trundle` command."""

from trundle.cli import start

if __name__ == "__main__":
    start()
