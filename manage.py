#!/usr/bin/env python
from annotation.site.cli import main

if __name__ == "__main__":
    main()
