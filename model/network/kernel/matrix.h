// Products of a vector in lanes with a matrix of weights.
#pragma once

#include <algorithm>
#include <vector>

#include "prefetcher.h"

// Packed as panels of a few columns, whose sums stay in registers while the weights stream by.
class Matrix {
  static constexpr int PANEL = 10;
  static constexpr int STRETCH = 20;  // Rows between two turns of the prefetcher
  int rows, columns;
  std::vector<float> packed;  // [panels, rows, PANEL]

 public:
  // From a block of `height` by `width` entries, whose rows are `stride` apart.
  Matrix(const float *entries, int height, int width, long stride, bool transposed)
      : rows(transposed ? width : height),
        columns(transposed ? height : width),
        packed(long(rows) * (columns + PANEL)) {
    const long down = transposed ? 1 : stride, across = transposed ? stride : 1;
    float *place = packed.data();
    for (int column = 0; column < columns; column += PANEL)
      EACH(i, rows) EACH(j, PANEL) {
        *place++ = column + j < columns ? entries[i * down + (column + j) * across] : 0;
      }
  }

  OUTLINED void multiply(const Lanes *vector, Lanes *product, Prefetcher &prefetcher) const {
    const float *weight = packed.data();
    for (int column = 0; column < columns; column += PANEL) {
      Lanes sums[PANEL];
      UNROLLED(j, PANEL) sums[j] = Lanes{};
      for (int row = 0; row < rows; row += STRETCH) {
        prefetcher.advance();
        EACH(i, std::min(STRETCH, rows - row)) {
          UNROLLED(j, PANEL) sums[j] += vector[row + i] * *weight++;
        }
      }
      UNROLLED(j, PANEL) if (column + j < columns) product[column + j] = sums[j];
    }
  }
};
