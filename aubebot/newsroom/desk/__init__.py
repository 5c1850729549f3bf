"""The editors' desk: pages rendered on the server, over the same functions as the commands."""
