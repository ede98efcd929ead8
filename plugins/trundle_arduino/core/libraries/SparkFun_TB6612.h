#pragma once
#include <trundle/bridge.h>

#define DEFAULTSPEED 255

class Motor {
 public:
  Motor(int in1, int in2, int pwm, int offset, int standby) : bridge_(in1, in2, pwm, standby), offset_(offset) {}
  void drive(int speed) {
    digitalWrite(bridge_.standby, HIGH);
    int signed_duty = speed * offset_;
    bridge_.set(signed_duty >= 0, signed_duty < 0, abs(signed_duty));
  }
  void drive(int speed, int ms) { drive(speed), delay(ms); }
  void brake() { bridge_.set(true, true, 0); }
  void standby() { digitalWrite(bridge_.standby, LOW); }

 private:
  trundle::Bridge bridge_;
  int offset_;
};

inline void forward(Motor a, Motor b, int speed = DEFAULTSPEED) { a.drive(speed), b.drive(speed); }
inline void back(Motor a, Motor b, int speed = DEFAULTSPEED) { forward(a, b, -abs(speed)); }
inline void right(Motor outer, Motor inner, int speed) { outer.drive(abs(speed) / 2), inner.drive(-abs(speed) / 2); }
inline void left(Motor inner, Motor outer, int speed) { right(outer, inner, speed); }
inline void brake(Motor a, Motor b) { a.brake(), b.brake(); }
