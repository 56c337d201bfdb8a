"""`python -m shufflelab`."""

from shufflelab.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
