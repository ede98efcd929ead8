"""What a robot's author imports. Standard library only, and quick to import."""

from trundle.robot.base import RobotBase
from trundle.robot.board import PinError, PinMode
from trundle.robot.servo import Servo

__all__ = ["PinError", "PinMode", "RobotBase", "Servo"]
