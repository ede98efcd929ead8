#include "board.h"

using namespace trundle;

HardwareSerial Serial, Serial1, Serial2, Serial3;

void HardwareSerial::begin(unsigned long baud, uint8_t) {
  spend(DIGIT);
  byte_cycles_ = 10LL * 1000 * MS / constrain(baud, 1, 2000000);  // with a start bit and a stop bit
  receive(), count_ = 0;
  for (int pin = 0; pin < 2 && this == &Serial; pin++)
    if (shared.wired_to[pin] == MOTOR || shared.wired_to[pin] == SERVO_MOTOR) note(SERIAL_SHARES_PIN, pin);
}

size_t HardwareSerial::write(uint8_t c) {
  spend(SERIAL_BYTE);
  if (!byte_cycles_) return note(SERIAL_NOT_BEGUN, 0), 1;
  sent_at_ = max(sent_at_, now()) + byte_cycles_;
  if (shared.console_is_open) {
    if (shared.console_length == CONSOLE_BYTES) host_wait();
    shared.console[shared.console_length++ % CONSOLE_BYTES] = c;
  }
  wait_until(sent_at_ - buffered_ * (SERIAL_TX_BUFFER_SIZE + 1) * byte_cycles_);
  return 1;
}

int HardwareSerial::availableForWrite() {
  spend(SERIAL_LOOK);
  int waiting = byte_cycles_ ? max(sent_at_ - now(), 0) / byte_cycles_ - 1 : 0;
  return SERIAL_TX_BUFFER_SIZE - 1 - constrain(waiting, 0, SERIAL_TX_BUFFER_SIZE - 1);
}

void HardwareSerial::flush() { spend(SERIAL_LOOK), wait_until(sent_at_); }

// Text comes at the baud rate, and what the buffer has no room for is lost.
void HardwareSerial::receive() {
  while (byte_cycles_ && next_event_ < shared.text_count) {
    const auto &text = shared.texts[next_event_];
    int64_t arrives = max(received_at_, text.at_us * US) + byte_cycles_;
    if (arrives > now()) return;
    received_at_ = arrives;
    if (count_ < SERIAL_RX_BUFFER_SIZE - 1)
      received_[(first_ + count_++) % SERIAL_RX_BUFFER_SIZE] = shared.text[next_byte_];
    if (++next_byte_ == text.end) next_event_++;
  }
}

int HardwareSerial::available() {
  spend(SERIAL_LOOK), receive();
  if (!count_) polled(SERIAL_PIN);
  return count_;
}

int HardwareSerial::read() {
  int c = peek();
  if (c >= 0) first_ = (first_ + 1) % SERIAL_RX_BUFFER_SIZE, count_--;
  return c;
}
