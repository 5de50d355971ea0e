"""Where the executable starts."""

from app.launcher import main

main()
