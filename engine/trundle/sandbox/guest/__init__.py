"""The code that runs inside the sandbox. Nothing here is trusted once a robot has been imported."""
