#pragma once
#include <trundle/bridge.h>

typedef void (*CallBackFunction)();

class L298N {
 public:
  enum Direction { STOP = -1, FORWARD, BACKWARD };

  L298N(uint8_t enable, uint8_t in1, uint8_t in2) : bridge_(in1, in2, enable), speed_(100) {}
  L298N(uint8_t in1, uint8_t in2) : bridge_(in1, in2, 255), speed_(255) {}

  void setSpeed(unsigned short speed) { speed_ = speed; }  // it counts from the next command on
  unsigned short getSpeed() { return isMoving() * speed_; }
  Direction getDirection() { return direction_; }
  bool isMoving() { return direction_ != STOP; }

  void run(Direction direction) {
    direction_ = direction;
    bridge_.set(direction == FORWARD, direction == BACKWARD, direction == STOP ? 255 : speed_);
  }
  void forward() { run(FORWARD); }
  void backward() { run(BACKWARD); }
  void stop() { run(STOP); }

  // These do not wait. They are called again and again, and act once until reset().
  void runFor(unsigned long ms, Direction direction, CallBackFunction done = nullptr) {
    if (timed_ == READY) timed_ = RUNNING, began_ms_ = millis(), run(direction);
    if (timed_ != RUNNING || millis() - began_ms_ <= ms) return;
    timed_ = DONE, stop();
    if (done) done();
  }
  void forwardFor(unsigned long ms, CallBackFunction done = nullptr) { runFor(ms, FORWARD, done); }
  void backwardFor(unsigned long ms, CallBackFunction done = nullptr) { runFor(ms, BACKWARD, done); }
  void reset() { timed_ = timed_ == DONE ? READY : timed_; }

 private:
  trundle::Bridge bridge_;
  uint8_t speed_;
  Direction direction_ = STOP;
  enum { READY, RUNNING, DONE } timed_ = READY;
  unsigned long began_ms_ = 0;
};
