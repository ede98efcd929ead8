"""A Python robot drives a real one, through StandardFirmata."""
