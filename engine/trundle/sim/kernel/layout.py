"""The records that the kernels work on. Lengths are mm, times µs and angles radians."""

import numpy as np

from trundle.robot.signals import MAX_PINS
from trundle.sim.body import MAX_SENSORS

LIGHT_FROM = 129
"""The least brightness of the floor that is light."""

# The referee's findings, in the order of `Outcome`.
OK, LOST, STALLED, WRONG_WAY, SHORTCUT, CRASHED, TIMEOUT = range(7)

CRUMBS = 64
_SPOT = ("f8", 3)  # a time, x and y

MODEL = np.dtype([  # all that is constant
    # The track
    ("mm_per_pixel", "f8"),
    ("mm_per_cell", "f8"),         # of the grid of nearest points
    ("cell_origin", "f8"),         # where the middle of cell 0 is
    ("loop_length", "f8"),         # 0 where laps are not measured
    ("point_spacing", "f8"),       # of the centreline's points, along the loop
    # The body
    ("wheel_base", "f8"),
    ("speed_per_us", "f8", 2),     # of each wheel, in mm/s for each µs of pulse above the stop
    ("pulse_limit", "f8"),         # a pulse further from the stop than this is no faster
    ("servo_pin", "i8", 2),
    ("pin_count", "i8"),
    ("sensor_count", "i8"),
    ("sensor_pin", "i8", MAX_SENSORS),
    ("sensor_ahead", "f8", MAX_SENSORS),
    ("sensor_left", "f8", MAX_SENSORS),
    ("dark_level", "i8"),
    ("light_level", "i8"),
    ("bar_ahead", "f8"),           # the sensor bar lies across the body, this far ahead of the axle
    ("bar_left", "f8"),            # its middle
    ("bar_half", "f8"),            # half its length
    ("bar_inner", "f8"),           # from its middle to the nearest sensor that is not in the middle
    # The start and the noise
    ("start", "f8", 3),
    ("dt", "i8"),
    ("dt_unit", "i8"),             # a step is longer or shorter by up to `dt_spread` of these
    ("dt_spread", "i8"),
    ("start_spread", "f8", 3),
    ("pulse_spread", "i8"),
    ("flip_chance", "f8"),
    # The referee's rules
    ("lost_after", "i8"),
    ("stalled_after", "i8"),
    ("reach", "f8"),               # a bar whose middle is further from the centreline is not on it
    ("slack", "f8"),               # how much of the loop may be skipped, as in rounding a corner
    ("turn_back", "f8"),           # following the line backwards this far is the wrong way
    ("crumb_spacing", "f8"),
    ("path_spacing", "i8"),        # between the recorded points of a trajectory
], align=True)  # fmt: skip

RUN = np.dtype([  # all that changes
    ("key", "u8"),                 # of its noise
    ("running", "?"),              # false once its program has crashed
    ("step", "i8"),
    ("time", "i8"),
    ("x", "f8"),
    ("y", "f8"),
    ("heading", "f8"),
    ("cos", "f8"),                 # of the heading
    ("sin", "f8"),
    ("distance", "f8"),
    # The program's side
    ("direct", "?"),               # whether `pulse` drives the wheels, and not the pins
    ("pulse", "f8", 2),
    ("moved", "?"),                # whether a wheel was ever told to turn
    ("first_sensor_pin", "i8"),    # -1: the sensors are on the body's pins
    ("dark", "i8"),                # a bit for each sensor that is truly over the line
    ("read_dark", "i8"),           # the same, as the program is told it
    ("true_readings", "i8"),       # how many more there will be before one is flipped
    ("levels_changed", "?"),
    # The referee's notes
    ("outcome", "i8"),
    ("failed", *_SPOT),            # where the trouble began
    ("blind", "i8"),               # how long no sensor has been over the line
    ("longest_blind", "i8"),
    ("last_on_line", *_SPOT),
    ("off_centre_until", "i8"),    # when the line first came between the inner sensors; till then, the time
    ("centred", "?"),
    ("looked_at", "i8"),           # when its progress was last judged
    ("looked_at_distance", "f8"),
    ("offset_sum", "f8"),          # the axle's distance from the line, times the time
    ("largest_offset", "f8"),
    ("last_progress", *_SPOT),
    ("path_points", "i8"),
    ("next_path_time", "i8"),
    # On a loop, where places are distances along it
    ("direction", "f8"),           # 1 or -1; 0 until it meets the line
    ("may_turn", "?"),             # it met the line at a right angle, so either way is right
    ("touching", "?"),             # whether the bar was on the loop at the last look
    ("seen", "f8", 3),             # the bar's place, x and y then
    ("credited", "f8", 3),         # the same, when it was last where it could rightly be
    ("progress", "f8"),
    ("back", "f8"),                # how far it has followed the line backwards
    ("astray", "f8"),              # how far it has followed a stretch that it jumped to
    ("records", "f8", 3),          # of the last three, when each last counted as getting on
    ("turned", *_SPOT),
    ("jumped", *_SPOT),
    ("lap_start", "f8"),           # a time; negative while the lap is void
    ("lap_end", "f8"),             # the progress at which the lap ends
    ("laps", "i8"),
    # Elsewhere
    ("crumb", "i8"),               # the newest
    ("crumbs", "f8", (CRUMBS, 2)),
    # The pins
    ("level", "i2", MAX_PINS),     # what the world puts on each
    ("told", "i2", MAX_PINS),      # what the program last heard of that
    ("kind", "i1", MAX_PINS),      # what the program has made of each
    ("value", "f4", MAX_PINS),     # and what it puts out
], align=True)  # fmt: skip

TRACE = np.dtype([  # a run's state after one step's `loop`
    ("time", "i8"),
    ("x", "f8"),
    ("y", "f8"),
    ("heading", "f8"),
    ("pulse", "f8", 2),
    ("read_dark", "i8"),
    ("offset", "f8"),              # of the axle from the middle of the line
    ("distance", "f8"),
    ("laps", "i8"),
    ("outcome", "i8"),
    ("kind", "i1", MAX_PINS),      # as in RUN, but a sensor's pin is never a pull-up
    ("lit", "u1", MAX_PINS),       # from 0 for low to 255 for high: an output, or what a pull-up reads
], align=True)  # fmt: skip
