"""One promise a file. `aubebot.wiring` gives their order."""
