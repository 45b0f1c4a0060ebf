#!/usr/bin/env python
from lms.cli import main

if __name__ == "__main__":
    main()
