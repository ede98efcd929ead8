#include "board.h"

using namespace trundle;

int Stream::timedPeek() {
  for (int64_t deadline = now() + int64_t(timeout_ms_) * MS;; spend(50 * US))
    if (int c = peek(); c >= 0 || now() >= deadline) return c;
}

bool Stream::findUntil(const char *target, const char *terminator) {
  String seen;
  for (int c; !seen.endsWith(target);) {
    if ((*terminator && seen.endsWith(terminator)) || (c = timedRead()) < 0) return false;
    seen += char(c);
  }
  return true;
}

String Stream::parse(LookaheadMode mode, char ignored, bool fraction) {
  String number;
  int c;
  while (c = timedPeek(), !isdigit(c) && c != '-' && !(fraction && c == '.')) {
    if (c < 0 || mode == SKIP_NONE || (mode == SKIP_WHITESPACE && !isspace(c))) return number;
    read();
  }
  do {
    if (c != ignored) number += char(c);
    fraction &= c != '.';
    read(), c = timedPeek();
  } while (isdigit(c) || c == ignored || (fraction && c == '.'));
  return number;
}

size_t Stream::read_until(int end, char *out, size_t most) {
  size_t count = 0;
  for (int c; count < most && (c = timedRead()) >= 0 && c != end;) out[count++] = c;
  return count;
}

String Stream::read_until(int end) {
  String text;
  for (int c; (c = timedRead()) >= 0 && c != end;) text += char(c);
  return text;
}
