// What Adafruit's two motor shields have in common.
#pragma once
#include <Arduino.h>

#define FORWARD 1
#define BACKWARD 2
#define BRAKE 3
#define RELEASE 4

namespace trundle {

class ShieldMotor {
 protected:
  void connect(uint8_t port) { declare(SHIELD_MOTOR, port_ = port); }
  void set_duty(float duty) { drive_shield(port_, sign_ * (duty_ = duty)); }
  void set_direction(uint8_t command) {  // neither library acts on BRAKE
    sign_ = command == FORWARD ? 1 : command == BACKWARD ? -1 : command == RELEASE ? 0 : sign_;
    set_duty(duty_);
  }

 private:
  uint8_t port_ = 0;
  int sign_ = 0;
  float duty_ = 0;
};

}  // namespace trundle
