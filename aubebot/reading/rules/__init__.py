"""What a site asks of robots: robots.txt, reservations and waiting times."""
