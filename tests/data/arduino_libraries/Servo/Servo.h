// The Arduino IDE comes with a Servo library, and Debian's packages do not. This one has the same calls, for the tests.
#ifndef Servo_h
#define Servo_h
#include <Arduino.h>

class Servo {
 public:
  uint8_t attach(int pin);
  void writeMicroseconds(int pulse) { ticks = 2 * constrain(pulse, 544, 2400); }

  uint8_t pin;
  volatile uint16_t ticks = 3000;
};
#endif
