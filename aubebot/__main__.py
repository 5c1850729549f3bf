from aubebot.cli import main

main()
