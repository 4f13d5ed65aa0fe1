// The HGRU of Eq. 2 over whole sequences, with its backward pass: the fast path of recurrence.py.
//
// Every Möbius operation returns a linear combination of its operands, with coefficients that
// depend on their dot products alone. So a chain of operations "folds": take the dot products,
// work out the coefficients as scalars, and combine the vectors once. Eight sequences advance
// together, one in each SIMD lane of the scalars, and dual numbers differentiate the coefficients.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#define EACH(index, count) for (int index = 0; index < (count); ++index)

namespace {

constexpr int LANES = 8;
constexpr float MAX_NORM = 1 - 1e-3f, MIN_SQUARE = 1e-6f;  // As in poincare.py.
typedef float Lanes __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

template <class F> Lanes map(Lanes x, F f) {
#pragma omp simd
  EACH(lane, LANES) x[lane] = f(x[lane]);
  return x;
}

// ---- Scalars that carry their slopes with respect to P inputs; P is 0 in the forward pass.

template <int P> struct Dual {
  Lanes value{};
  Lanes slope[P + !P]{};

  Dual() = default;
  Dual(float constant) : value(Lanes{} + constant) {}

  Dual through(Lanes result, Lanes derivative) const {
    Dual out;
    out.value = result;
    EACH(p, P) out.slope[p] = slope[p] * derivative;
    return out;
  }
  friend Dual operator+(Dual a, const Dual &b) {
    a.value += b.value;
    EACH(p, P) a.slope[p] += b.slope[p];
    return a;
  }
  friend Dual operator*(Dual a, const Dual &b) {
    EACH(p, P) a.slope[p] = a.slope[p] * b.value + a.value * b.slope[p];
    a.value *= b.value;
    return a;
  }
  friend Dual operator-(const Dual &a, const Dual &b) { return a + b * -1.f; }
  friend Dual operator/(const Dual &a, const Dual &b) {
    Lanes inverse = 1 / b.value;
    return a * b.through(inverse, -inverse * inverse);
  }
  friend Dual root(const Dual &a) {
    Lanes y = map(a.value, [](float x) { return sqrtf(std::max(x, MIN_SQUARE)); });
    return a.through(y, a.value > MIN_SQUARE ? .5f / y : Lanes{});
  }
  friend Dual inside_ball(const Dual &a) {
    auto inside = a.value < MAX_NORM;
    return a.through(inside ? a.value : Lanes{} + MAX_NORM, inside ? Lanes{} + 1 : Lanes{});
  }
  friend Dual tanh(const Dual &a) {
    Lanes y = 2 / (1 + map(a.value, [](float x) { return expf(-2 * x); })) - 1;
    return a.through(y, 1 - y * y);
  }
  friend Dual atanh(const Dual &a) {
    Lanes y = map((1 + a.value) / (1 - a.value), [](float x) { return logf(x); }) / 2;
    return a.through(y, 1 / (1 - a.value * a.value));
  }
};

// ---- The geometry of poincare.py, on combinations of N operands known by their dot products.

template <int N, int P> struct Span {
  using Scalar = Dual<P>;
  struct Vector {
    std::array<Scalar, N> weights;
    Scalar square;
  };
  Scalar gram[N][N];

  Vector operand(int i) const {
    Vector v{{}, gram[i][i]};
    v.weights[i] = 1;
    return v;
  }
  static Vector scaled(Vector v, const Scalar &by) {
    EACH(i, N) v.weights[i] = v.weights[i] * by;
    v.square = v.square * by * by;
    return v;
  }
  static Vector exp0(const Vector &v) {
    return scaled(v, inside_ball(tanh(root(v.square))) / root(v.square));
  }
  static Vector exp0(const Vector &v, float radius) {
    return exp0(scaled(v, radius / root(radius * radius + v.square)));
  }
  static Vector log0(const Vector &x) {
    return scaled(x, atanh(inside_ball(root(x.square))) / root(x.square));
  }
  Vector add(const Vector &x, const Vector &y) const {
    Scalar xy;
    EACH(i, N) EACH(j, N) xy = xy + x.weights[i] * y.weights[j] * gram[i][j];
    Scalar inverse = 1 / (1 + 2 * xy + x.square * y.square);
    Scalar of_x = (1 + 2 * xy + y.square) * inverse, of_y = (1 - x.square) * inverse;
    Vector sum{{}, (x.square + 2 * xy + y.square) * inverse};
    EACH(i, N) sum.weights[i] = of_x * x.weights[i] + of_y * y.weights[i];
    return sum;
  }
};

// ---- One vector for each of the eight sequences.

struct Rows {
  float *first;
  long stride;  // 0 when all the sequences share the vector.
  float *operator[](int lane) const { return first + lane * stride; }
  Rows operator+(long offset) const { return {first + offset, stride}; }
};

Lanes dots(Rows a, Rows b, int n) {
  Lanes sums[LANES] = {}, total;
  for (int k = 0; k < n; k += LANES)
    EACH(lane, LANES) sums[lane] += *(Lanes *)(a[lane] + k) * *(Lanes *)(b[lane] + k);
  auto pairs = [](Lanes x, Lanes y) {
    return __builtin_shufflevector(x, y, 0, 2, 4, 6, 8, 10, 12, 14) +
           __builtin_shufflevector(x, y, 1, 3, 5, 7, 9, 11, 13, 15);
  };
  for (int count = LANES / 2; count; count /= 2)
    EACH(i, count) total = sums[i] = pairs(sums[2 * i], sums[2 * i + 1]);
  return total;
}

// out = in @ matrix, for a matrix of [inner, n], in tiles that stay in registers.
void multiply(Rows out, Rows in, const float *matrix, int inner, int n) {
  for (int column = 0; column < n; column += 2 * LANES)
    for (int lane = 0; lane < LANES; lane += 4) {
      Lanes tile[4][2] = {};
      EACH(k, inner) EACH(i, 4) EACH(j, 2)
        tile[i][j] += in[lane + i][k] * ((const Lanes *)(matrix + k * n + column))[j];
      EACH(i, 4) EACH(j, 2) ((Lanes *)(out[lane + i] + column))[j] = tile[i][j];
    }
}

template <class F> void elementwise(int n, F f) {
  EACH(lane, LANES) {
#pragma omp simd
    EACH(k, n) f(lane, k);
  }
}

// ---- A chain of Möbius operations, `formula`, applied to N operands.

template <int N, class Formula> struct Fold {
  Formula formula;
  std::array<Rows, N> operands;
  int n;
  Lanes gram[N][N];

  template <int P> auto weights() const {
    Span<N, P> span;
    int input = 0;
    EACH(i, N) EACH(j, i + 1) {
      span.gram[i][j].value = gram[i][j];
      if (P) span.gram[i][j].slope[input++] += 1;
      span.gram[j][i] = span.gram[i][j];
    }
    return formula(span).weights;
  }

  __attribute__((flatten)) void forward(Rows out) {
    EACH(i, N) EACH(j, i + 1) gram[i][j] = dots(operands[i], operands[j], n);
    auto weight = weights<0>();
    EACH(lane, LANES) for (int k = 0; k < n; k += LANES) {
      Lanes sum{};
      EACH(i, N) sum += weight[i].value[lane] * *(Lanes *)(operands[i][lane] + k);
      *(Lanes *)(out[lane] + k) = sum;
    }
  }

  // Adds to the operands' gradients, both directly and through the dot products.
  __attribute__((flatten)) void backward(Rows of_out, std::array<Rows, N> of_operands) const {
    auto weight = weights<N * (N + 1) / 2>();
    Lanes of_weight[N], of_gram[N][N];
    EACH(i, N) of_weight[i] = dots(of_out, operands[i], n);
    int input = 0;
    EACH(i, N) EACH(j, i + 1) {
      Lanes sum{};
      EACH(m, N) sum += of_weight[m] * weight[m].slope[input];
      of_gram[i][j] = of_gram[j][i] = i == j ? 2 * sum : sum;
      ++input;
    }
    EACH(lane, LANES) EACH(i, N) for (int k = 0; k < n; k += LANES) {
      Lanes sum = weight[i].value[lane] * *(Lanes *)(of_out[lane] + k);
      EACH(j, N) sum += of_gram[i][j][lane] * *(Lanes *)(operands[j][lane] + k);
      *(Lanes *)(of_operands[i][lane] + k) += sum;
    }
  }
};

template <class Formula, class... Operands> auto fold(int n, Formula formula, Operands... rows) {
  return Fold<sizeof...(rows), Formula>{formula, {rows...}, n, {}};
}

}  // namespace

// The arguments, laid out as in fused.py. The batch is a multiple of 8 and the size n of 16.
struct Pass {
  int batch, steps, n, threads;
  float operand_radius, step_radius;
  float *inputs;                              // [batch, steps, 3n]
  float *states;                              // [batch, steps + 1, n]; the first is given
  float *gate_weight, *candidate_weight;      // [n, 2n], [n, n]
  float *biases, *gains;                      // [3n], [2n]
  float *gate_weight_t, *candidate_weight_t;  // From here on, for the backward pass alone.
  float *of_inputs, *of_states;               // "of_x" is the gradient of x.
  float *of_recurrent;                        // [batch, steps, 3n]: of the products with W
  float *reset_states;                        // [batch, steps, n]
  float *of_biases, *of_gains;                // [batch, 3n], [batch, 2n]
};

namespace {

// One step of eight sequences. The backward pass repeats the forward one instead of storing it.
template <bool BACKWARD> void step(const Pass &pass, long row, long time, float *scratch) {
  const int n = pass.n;
  auto at = [&](float *array, long steps, long width) {
    return Rows{array + (row * steps + time) * width, steps * width};
  };
  auto take = [&](int width) { return Rows{(scratch += LANES * width) - LANES * width, width}; };
  auto zeroed = [](Rows rows, int width) {
    EACH(lane, LANES) std::fill_n(rows[lane], width, 0.f);
    return rows;
  };
  Rows input = at(pass.inputs, pass.steps, 3 * n), state = at(pass.states, pass.steps + 1, n);
  Rows bias{pass.biases, 0}, gain{pass.gains, 0};
  Rows recurrent = take(3 * n), sums = take(2 * n), gates = take(2 * n), candidate = take(n);
  Rows way = take(n), move = take(n), reset = gates, update = gates + n;
  Rows reset_state = BACKWARD ? at(pass.reset_states, pass.steps, n) : take(n);

  const float radius = pass.operand_radius, step_radius = pass.step_radius;
  auto sum = [=](auto &s) {
    return s.add(s.add(s.exp0(s.operand(0), radius), s.exp0(s.operand(1), radius)), s.operand(2));
  };
  auto log_sum = [=](auto &s) { return s.log0(sum(s)); };
  auto towards = [](auto &s) {
    return s.log0(s.add(s.scaled(s.exp0(s.operand(0)), -1), s.operand(1)));
  };
  auto moved = [=](auto &s) {
    return s.log0(s.add(s.exp0(s.operand(0)), s.exp0(s.operand(1), step_radius)));
  };
  auto reset_fold = fold(n, log_sum, recurrent, input, bias);
  auto update_fold = fold(n, log_sum, recurrent + n, input + n, bias + n);
  auto candidate_fold = fold(n, sum, recurrent + 2 * n, input + 2 * n, bias + 2 * n);
  auto way_fold = fold(n, towards, state, candidate);
  auto move_fold = fold(n, moved, state, move);

  multiply(recurrent, state, pass.gate_weight, n, 2 * n);
  reset_fold.forward(sums);
  update_fold.forward(sums + n);
  elementwise(2 * n, [=](int l, int k) { gates[l][k] = 1 / (1 + expf(-gain[l][k] * sums[l][k])); });
  elementwise(n, [=](int l, int k) { reset_state[l][k] = reset[l][k] * state[l][k]; });
  multiply(recurrent + 2 * n, reset_state, pass.candidate_weight, n, n);
  candidate_fold.forward(candidate);
  way_fold.forward(way);
  elementwise(n, [=](int l, int k) { move[l][k] = update[l][k] * way[l][k]; });
  move_fold.forward(BACKWARD ? take(n) : state + n);
  if (!BACKWARD) return;

  Rows of_state = at(pass.of_states, pass.steps + 1, n);
  Rows of_input = zeroed(at(pass.of_inputs, pass.steps, 3 * n), 3 * n);
  Rows of_recurrent = zeroed(at(pass.of_recurrent, pass.steps, 3 * n), 3 * n);
  Rows of_bias{pass.of_biases + row * 3 * n, 3 * n}, of_gain{pass.of_gains + row * 2 * n, 2 * n};
  Rows of_move = zeroed(take(n), n), of_candidate = zeroed(take(n), n);
  Rows of_gates = take(2 * n), of_sums = take(2 * n), of_way = take(n), of_product = take(n);

  move_fold.backward(of_state + n, {of_state, of_move});
  elementwise(n, [=](int l, int k) {
    of_way[l][k] = of_move[l][k] * update[l][k];
    of_gates[l][n + k] = of_move[l][k] * way[l][k];
  });
  way_fold.backward(of_way, {of_state, of_candidate});
  candidate_fold.backward(of_candidate, {of_recurrent + 2 * n, of_input + 2 * n, of_bias + 2 * n});
  multiply(of_product, of_recurrent + 2 * n, pass.candidate_weight_t, n, n);
  elementwise(n, [=](int l, int k) {
    of_gates[l][k] = of_product[l][k] * state[l][k];
    of_state[l][k] += of_product[l][k] * reset[l][k];
  });
  elementwise(2 * n, [=](int l, int k) {
    float of_logit = of_gates[l][k] * gates[l][k] * (1 - gates[l][k]);
    of_gain[l][k] += of_logit * sums[l][k];
    of_sums[l][k] = of_logit * gain[l][k];
  });
  reset_fold.backward(of_sums, {of_recurrent, of_input, of_bias});
  update_fold.backward(of_sums + n, {of_recurrent + n, of_input + n, of_bias + n});
  multiply(of_product, of_recurrent, pass.gate_weight_t, 2 * n, n);
  elementwise(n, [=](int l, int k) { of_state[l][k] += of_product[l][k]; });
}

template <bool BACKWARD> void run(const Pass &pass) {
#pragma omp parallel for num_threads(pass.threads)
  for (int row = 0; row < pass.batch; row += LANES) {
    std::vector<float> scratch(LANES * 20 * pass.n);
    EACH(i, pass.steps) step<BACKWARD>(pass, row, BACKWARD ? pass.steps - 1 - i : i, scratch.data());
  }
}

}  // namespace

extern "C" void forward(const Pass *pass) { run<false>(*pass); }
extern "C" void backward(const Pass *pass) { run<true>(*pass); }
