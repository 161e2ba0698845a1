"""`python -m newsloom` is `newsloom`."""

from newsloom.cli import main

raise SystemExit(main())
