"""Looking after PostgreSQL: the private cluster, backups and editors' logins."""
