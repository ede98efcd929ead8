// map, random numbers, and numbers as text.
#include "board.h"

using namespace trundle;

long map(long x, long from_low, long from_high, long to_low, long to_high) {
  spend_quietly(MAP);
  long scaled = (x - from_low) * (to_high - to_low);
  if (from_high == from_low) return note(EMPTY_MAP, site_of_call), (scaled < 0 ? 1 : -1) + to_low;
  return divide(scaled, from_high - from_low, 0, false) + to_low;
}

// The "minimal standard" generator (Park and Miller, 1988), which is a board's too: so the same numbers come.
static long next(unsigned long &state) {
  spend(RANDOM);
  return state = (state ? state : 123459876) * 16807ULL % RANDOM_MAX;
}

static unsigned long random_state = 1, rand_state = 1;

long random() { return next(random_state); }
void srandom(unsigned long seed) { random_state = seed; }
int rand() { return next(rand_state) & RAND_MAX; }
void srand(unsigned seed) { rand_state = seed; }
long random(long limit) { return limit ? divide(random(), limit, 0, true) : 0; }
long random(long least, long limit) { return least < limit ? least + random(limit - least) : least; }

void randomSeed(unsigned long seed) {
  if (seed) srandom(seed);
}

char *ultoa(unsigned long number, char *out, int base) {
  int length = 0;
  for (unsigned long rest = number; base >= 2 && base <= 36 && (rest || !length); rest /= base) length++;
  spend(DIGIT / 4 * length);
  for (out[length] = 0; length--; number /= base) out[length] = number % base + (number % base < 10 ? '0' : 'a' - 10);
  return out;
}

char *ltoa(long number, char *out, int base) {
  bool negative = number < 0 && base == 10;
  out[0] = '-';
  ultoa(negative ? -(unsigned long)number : number, out + negative, base);
  return out;
}

char *itoa(int number, char *out, int base) {
  return ltoa(number < 0 && base != 10 ? uint16_t(number) : number, out, base);
}

char *utoa(unsigned number, char *out, int base) { return ultoa(number, out, base); }

char *dtostrf(double exact, signed char width, unsigned char decimals, char *out) {
  spend(1500);
  double number = float(exact);
  if (!isfinite(number)) {
    sprintf(out, "%*F", width, number);
  } else {  // a half is rounded up, not to even
    sprintf(out, "%*.*f", width, decimals, number * (1 + 1e-12));
  }
  return out;
}
