"""What stands between the robot and a text: paywalls, challenges and consent pages."""
