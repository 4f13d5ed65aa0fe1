// Every Möbius operation returns a linear combination of its operands, with weights that depend on
// their dot products alone. So a chain of operations "folds": take the dot products, work out the
// weights as scalars, and combine the vectors once. Dual numbers differentiate the weights.
#pragma once

#include "dual.h"

constexpr float MAX_NORM = 1 - 1e-3f, MIN_SQUARE = 1e-6f;  // As in poincare.py.

// Where the dot product of operands i and j is kept, and how many n operands have.
constexpr int pairs(int n) { return n * (n + 1) / 2; }
constexpr int pair(int i, int j) { return i < j ? pairs(j) + i : pairs(i) + j; }

// ---- By what the maps of poincare.py multiply a vector, given its square.

template <class S> S exp0_factor(const S &square) {
  S length = sqrt(at_least(square, MIN_SQUARE));
  return at_most(tanh(length), MAX_NORM) / length;
}

template <class S> S bounded_exp0_factor(const S &square, float radius) {
  S floored = at_least(square, MIN_SQUARE), length = sqrt(floored);
  return tanh(radius * length / sqrt(radius * radius + floored)) / length;
}

template <class S> S log0_factor(const S &square) {
  S length = sqrt(at_least(square, MIN_SQUARE));
  return atanh(at_most(length, MAX_NORM)) / length;
}

// ---- The geometry of poincare.py, on combinations of N operands known by their dot products.

template <int N, int P> struct Span {
  using Scalar = Dual<P>;
  struct Vector {
    Scalar weights[N], square;
  };
  Scalar dots[pairs(N)];

  Vector operand(int i) const {
    Vector v;
    v.weights[i] = 1;
    v.square = dots[pair(i, i)];
    return v;
  }
  static Vector scaled(const Vector &v, const Scalar &by) {
    Vector out;
    UNROLLED(i, N) out.weights[i] = v.weights[i] * by;
    out.square = v.square * (by * by);
    return out;
  }
  // The map has one input, so one slope is carried through it, however many the vector has.
  template <class Factor> static Vector mapped(const Vector &v, Factor factor_of) {
    Dual<P ? 1 : 0> square;
    square.value = v.square.value;
    square.slope[0] = all(1);
    auto factor = factor_of(square);
    return scaled(v, v.square.through(factor.value, factor.slope[0]));
  }
  static Vector exp0(const Vector &v) {
    return mapped(v, [](auto &square) { return exp0_factor(square); });
  }
  static Vector bounded_exp0(const Vector &v, float radius) {
    return mapped(v, [=](auto &square) { return bounded_exp0_factor(square, radius); });
  }
  static Vector log0(const Vector &x) {
    return mapped(x, [](auto &square) { return log0_factor(square); });
  }
  Vector add(const Vector &x, const Vector &y) const {
    Scalar xy;
    UNROLLED(i, N) UNROLLED(j, N) xy = xy + x.weights[i] * y.weights[j] * dots[pair(i, j)];
    Scalar inverse = 1 / (1 + 2 * xy + x.square * y.square);
    Scalar x_factor = (1 + 2 * xy + y.square) * inverse, y_factor = (1 - x.square) * inverse;
    Vector sum;
    UNROLLED(i, N) sum.weights[i] = x_factor * x.weights[i] + y_factor * y.weights[i];
    sum.square = (x.square + 2 * xy + y.square) * inverse;
    return sum;
  }
};

// ---- A chain of Möbius operations, applied to N vectors of n entries.

template <int N, bool BACKWARD> class Fold {
 public:
  // The forward pass leaves the dot products in `dots`, where the backward pass finds them.
  template <class Formula>
  Fold(const Formula &formula, const Lanes *const (&given)[N], int n, Lanes *dots) : n(n) {
    EACH(i, N) operands[i] = given[i];
    if (!BACKWARD) take_dots(dots);
    weigh(formula, dots);
  }

  OUTLINED void combine(Lanes *out) const {
    Lanes weight[N];
    UNROLLED(i, N) weight[i] = weights[i].value;
    EACH(k, n) {
      Lanes sum{};
      UNROLLED(i, N) sum += weight[i] * operands[i][k];
      out[k] = sum;
    }
  }

  // Sets the operands' gradients, but adds to that of the last, which has other uses too.
  OUTLINED void backward(const Lanes *grad_out, Lanes *const (&grad_operands)[N]) const {
    Lanes weight[N], grad_weights[N] = {}, grad_dots[P] = {};
    UNROLLED(i, N) weight[i] = weights[i].value;
    EACH(k, n) UNROLLED(i, N) grad_weights[i] += grad_out[k] * operands[i][k];
    UNROLLED(p, P) UNROLLED(i, N) grad_dots[p] += grad_weights[i] * weights[i].slope[p];
    UNROLLED(i, N) grad_dots[pair(i, i)] *= 2;
    EACH(k, n) {
      Lanes entries[N], grad_entry = grad_out[k];
      UNROLLED(i, N) entries[i] = operands[i][k];
      UNROLLED(i, N) {
        Lanes sum = weight[i] * grad_entry + (i == N - 1 ? grad_operands[i][k] : Lanes{});
        UNROLLED(j, N) sum += grad_dots[pair(i, j)] * entries[j];
        grad_operands[i][k] = sum;
      }
    }
  }

 private:
  static constexpr int P = BACKWARD ? pairs(N) : 0;
  const Lanes *operands[N];
  int n;
  Dual<P> weights[N];

  OUTLINED void take_dots(Lanes *dots) const {
    Lanes sums[pairs(N)] = {};
    EACH(k, n) UNROLLED(i, N) UNROLLED(j, i + 1) {
      sums[pair(i, j)] += operands[i][k] * operands[j][k];
    }
    UNROLLED(p, pairs(N)) dots[p] = sums[p];
  }

  template <class Formula> OUTLINED void weigh(const Formula &formula, const Lanes *dots) {
    Span<N, P> span;
    UNROLLED(p, pairs(N)) span.dots[p].value = dots[p];
    UNROLLED(p, P) span.dots[p].slope[p] = all(1);
    auto result = formula(span);
    UNROLLED(i, N) weights[i] = result.weights[i];
  }
};
