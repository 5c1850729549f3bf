"""One promise a file. `aubebot.settings` gives their order."""
