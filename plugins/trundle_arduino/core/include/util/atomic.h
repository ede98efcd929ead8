#pragma once
#include <avr/interrupt.h>

namespace trundle {
struct Atomic {
  bool allow_after, entered = false;
  explicit Atomic(bool allow) : allow_after(allow) { cli(); }
  ~Atomic() { allow_interrupts(allow_after); }
};
}

#define ATOMIC_FORCEON true
#define ATOMIC_RESTORESTATE bool(SREG & 128)
#define ATOMIC_BLOCK(after) for (trundle::Atomic atomic_(after); !atomic_.entered; atomic_.entered = true)
