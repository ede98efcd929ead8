#pragma once
#include <L298N.h>

class L298NX2 {
 public:
  L298NX2(uint8_t enable_a, uint8_t in1_a, uint8_t in2_a, uint8_t enable_b, uint8_t in1_b, uint8_t in2_b)
      : A(enable_a, in1_a, in2_a), B(enable_b, in1_b, in2_b) {}
  L298NX2(uint8_t in1_a, uint8_t in2_a, uint8_t in1_b, uint8_t in2_b) : A(in1_a, in2_a), B(in1_b, in2_b) {}

#define TRUNDLE_EACH(name) \
  template <class... T> auto name##A(T... arguments) { return A.name(arguments...); } \
  template <class... T> auto name##B(T... arguments) { return B.name(arguments...); }
#define TRUNDLE_BOTH(name) \
  TRUNDLE_EACH(name) template <class... T> void name(T... arguments) { A.name(arguments...), B.name(arguments...); }
  TRUNDLE_BOTH(setSpeed) TRUNDLE_BOTH(run) TRUNDLE_BOTH(forward) TRUNDLE_BOTH(backward) TRUNDLE_BOTH(stop)
  TRUNDLE_BOTH(reset) TRUNDLE_EACH(getSpeed) TRUNDLE_EACH(getDirection) TRUNDLE_EACH(isMoving)
  TRUNDLE_EACH(runFor) TRUNDLE_EACH(forwardFor) TRUNDLE_EACH(backwardFor)

  void runFor(unsigned long ms, L298N::Direction direction, CallBackFunction done = nullptr) {
    A.runFor(ms, direction), B.runFor(ms, direction, done);
  }
  void forwardFor(unsigned long ms, CallBackFunction done = nullptr) { runFor(ms, L298N::FORWARD, done); }
  void backwardFor(unsigned long ms, CallBackFunction done = nullptr) { runFor(ms, L298N::BACKWARD, done); }

 private:
  L298N A, B;
};
