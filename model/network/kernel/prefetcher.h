// Fetches memory into the cache a little at a time, while the processor is busy multiplying.
// Asked for all at once, it would stall for as long as the loads that it is meant to spare.
#pragma once

#include <vector>

#include "rows.h"

class Prefetcher {
 public:
  void forget() { wanted.clear(); }

  void expect(const void *start, long bytes) {
    wanted.push_back({(const char *)start, (const char *)start + bytes});
  }
  void expect(const Rows &rows) {
    for (const float *row : rows.grad_lane) expect(row, rows.width * sizeof(float));
  }

  // What was expected last is fetched first.
  void advance() {
    if (wanted.empty()) return;
    auto &[next, end] = wanted.back();
    for (int line = 0; line < LINES_AT_ONCE && next < end; ++line, next += LINE_BYTES) {
      __builtin_prefetch(next, 0, 2);
    }
    if (next >= end) wanted.pop_back();
  }

 private:
  static constexpr int LINE_BYTES = 64, LINES_AT_ONCE = 8;
  struct Range {
    const char *next, *end;
  };
  std::vector<Range> wanted;
};
