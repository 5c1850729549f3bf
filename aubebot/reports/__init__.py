"""What the record says: the audit, `status`, `why` and the robot's public page."""
