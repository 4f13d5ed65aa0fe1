// Between torch's layout, a row for each sequence, and ours, a lane for each.
#pragma once

#include "lanes.h"

typedef float Unaligned __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
template <int... LANE> struct Picks {};  // Out of two registers side by side.

// Swaps entries between the registers that are `DISTANCE` apart: one round of a transposition.
template <int DISTANCE, int... FIRST, int... SECOND>
void interleave(Lanes (&block)[LANES], Picks<FIRST...>, Picks<SECOND...>) {
  UNROLLED(i, LANES) if (!(i & DISTANCE)) {
    Lanes a = block[i], b = block[i | DISTANCE];
    block[i] = __builtin_shufflevector(a, b, FIRST...);
    block[i | DISTANCE] = __builtin_shufflevector(a, b, SECOND...);
  }
}

inline void transpose(Lanes (&block)[LANES]) {
#ifdef __AVX__  // Its quick shuffles keep to each half of a register, so the halves swap last.
  Picks<0, 8, 1, 9, 4, 12, 5, 13> low;
  Picks<2, 10, 3, 11, 6, 14, 7, 15> high;
  interleave<2>(block, low, high);
  interleave<1>(block, low, high);
  interleave<4>(block, Picks<0, 1, 2, 3, 8, 9, 10, 11>{}, Picks<4, 5, 6, 7, 12, 13, 14, 15>{});
#else
  interleave<2>(block, Picks<0, 4, 1, 5>{}, Picks<2, 6, 3, 7>{});
  interleave<1>(block, Picks<0, 4, 1, 5>{}, Picks<2, 6, 3, 7>{});
#endif
}

struct Rows {
  int width;
  float *grad_lane[LANES];

  OUTLINED void load(Lanes *vector) const {
    const Rows rows = *this;  // A copy can stay in registers.
    int k = 0;
    for (Lanes block[LANES]; k + LANES <= rows.width; k += LANES) {
      UNROLLED(i, LANES) block[i] = *(const Unaligned *)(rows.grad_lane[i] + k);
      transpose(block);
      UNROLLED(i, LANES) vector[k + i] = block[i];
    }
    for (; k < width; ++k) EACH(lane, LANES) vector[k][lane] = grad_lane[lane][k];
  }

  OUTLINED void store(const Lanes *vector) const {
    const Rows rows = *this;
    int k = 0;
    for (Lanes block[LANES]; k + LANES <= rows.width; k += LANES) {
      UNROLLED(i, LANES) block[i] = vector[k + i];
      transpose(block);
      UNROLLED(i, LANES) *(Unaligned *)(rows.grad_lane[i] + k) = block[i];
    }
    for (; k < width; ++k) EACH(lane, LANES) grad_lane[lane][k] = vector[k][lane];
  }
};
