#pragma once
#include <trundle/shield.h>

#define MOTOR12_64KHZ 1
#define MOTOR12_8KHZ 2
#define MOTOR12_2KHZ 3
#define MOTOR12_1KHZ 4
#define MOTOR34_64KHZ 1
#define MOTOR34_8KHZ 2
#define MOTOR34_1KHZ 3

class AF_DCMotor : trundle::ShieldMotor {
 public:
  AF_DCMotor(uint8_t port, uint8_t = MOTOR34_8KHZ) { connect(port); }
  void setSpeed(uint8_t speed) { trundle::spend(20), set_duty(speed); }
  // The direction goes through a shift register, a bit at a time.
  void run(uint8_t command) { trundle::spend(27 * trundle::DIGITAL_WRITE), set_direction(command); }
};
