#pragma once
#include <Arduino.h>

#define BUFFER_LENGTH 32

// A bus with nothing on it: no address is acknowledged.
class TwoWire : public Stream {
 public:
  void begin(int = 0) {}
  void end() {}
  void setClock(uint32_t hertz) { byte_cycles_ = 10LL * 1000 * trundle::MS / max(hertz, 1000); }
  void setWireTimeout(uint32_t = 0, bool = false) {}
  void beginTransmission(int) {}
  uint8_t endTransmission(bool = true) { return call(), 2; }
  uint8_t requestFrom(int, int, bool = true) { return call(), 0; }
  void onReceive(void (*)(int)) {}
  void onRequest(void (*)()) {}

  size_t write(uint8_t) override { return trundle::spend(trundle::SERIAL_LOOK), 1; }
  size_t write(int c) { return write(uint8_t(c)); }
  size_t write(unsigned c) { return write(uint8_t(c)); }
  size_t write(long c) { return write(uint8_t(c)); }
  size_t write(unsigned long c) { return write(uint8_t(c)); }
  using Print::write;
  int available() override { return trundle::spend(trundle::SERIAL_LOOK), 0; }
  int read() override { return available() - 1; }
  int peek() override { return read(); }

  void transfer(int bytes) { trundle::spend(bytes * byte_cycles_); }

 private:
  void call() { transfer(1), trundle::note(trundle::EMPTY_BUS, 0); }
  int byte_cycles_ = 100 * trundle::US;
};

inline TwoWire Wire;
