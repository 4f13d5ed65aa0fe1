// The HGRU of Eq. 2 over whole sequences, with its backward pass: the fast path of recurrence.py.

#include <algorithm>
#include <vector>

#include "fold.h"
#include "matrix.h"
#include "rows.h"

// The arguments, laid out as in fused.py.
struct Pass {
  int batch, steps, n, threads;
  float operand_radius, step_radius;
  float *inputs;                    // [batch, steps, 3n]
  float *first_state;               // [batch, n]
  float *weights, *biases, *gains;  // [n, 3n], [3n], [2n]
  float *states;                    // [batch, steps, n]
  Lanes *tape;                      // What the forward pass leaves for the backward one.
  // From here on, for the backward pass alone.
  float *grad_states, *grad_inputs, *grad_first_state;
  float *grad_biases, *grad_gains;  // [batch, 3n], [batch, 2n]
  float *grad_products;           // [batch, steps, 3n]: of the products with the weights
  float *reset_states;          // [batch, steps, n]
};

namespace {

// Of each step the tape holds the three products with the weights and the dot products of the five
// folds. The backward pass works out the rest again.
constexpr long taped(int n) { return 3 * n + 3 * pairs(3) + 2 * pairs(2); }

// The weights of the gates and of the candidate, transposed for the backward pass.
struct Weights {
  Matrix gates, candidate;

  Weights(const Pass &pass, bool transposed)
      : gates(pass.weights, pass.n, 2 * pass.n, 3 * pass.n, transposed),
        candidate(pass.weights + 2 * pass.n, pass.n, pass.n, 3 * pass.n, transposed) {}
};

// Takes LANES sequences through all their steps.
template <bool BACKWARD> class Cell {
 public:
  Cell(const Pass &pass, const Weights &weights, int first_row)
      : pass(pass), weights(weights), first_row(first_row) {
    EACH(k, 3 * n) bias[k] = all(pass.biases[k]);
    EACH(k, 2 * n) gain[k] = all(pass.gains[k]);
  }

  void forward() {
    rows(pass.first_state, n).load(state);
    EACH(time, pass.steps) {
      step(time);
      rows_at(time, pass.states, n).store(state);
    }
  }

  void backward() {
    rows_at(pass.steps - 1, pass.grad_states, n).load(grad_next_state);
    for (int time = pass.steps - 1; time > 0; --time) {
      rows_at(time - 1, pass.states, n).load(state);
      rows_at(time - 1, pass.grad_states, n).load(grad_state);
      step(time);
    }
    rows(pass.first_state, n).load(state);
    EACH(k, n) grad_state[k] = Lanes{};
    step(0);
    rows(pass.grad_first_state, n).store(grad_next_state);
    rows(pass.grad_biases, 3 * n).store(grad_bias);
    rows(pass.grad_gains, 2 * n).store(grad_gain);
  }

 private:
  enum Part { RESET, UPDATE, CANDIDATE };  // Of the vectors with 2n or 3n entries.

  const Pass &pass;
  const Weights &weights;
  const int first_row, n = pass.n;
  Prefetcher prefetcher;

  std::vector<std::vector<Lanes>> memory;
  Lanes *zeros(int count) { return memory.emplace_back(count).data(); }

  Lanes *bias = zeros(3 * n), *grad_bias = zeros(3 * n);
  Lanes *gain = zeros(2 * n), *grad_gain = zeros(2 * n);
  Lanes *input = zeros(3 * n), *grad_input = zeros(3 * n);
  Lanes *state = zeros(n), *grad_state = zeros(n), *grad_next_state = zeros(n);
  Lanes *grad_products = zeros(3 * n), *grad_multiplied = zeros(n);
  Lanes *sums = zeros(2 * n), *grad_sums = zeros(2 * n);  // The gates before gain and sigmoid
  Lanes *gates = zeros(2 * n), *reset = gates, *update = gates + n, *reset_state = zeros(n);
  Lanes *candidate = zeros(n), *grad_candidate = zeros(n);
  Lanes *way = zeros(n), *grad_way = zeros(n);    // From the state to the candidate
  Lanes *move = zeros(n), *grad_move = zeros(n);  // The part of the way that is taken

  // Lanes beyond the batch repeat its last sequence, so what they store does no harm.
  Rows rows(float *array, int width, long stride = 1) const {
    Rows rows{width, {}};
    EACH(lane, LANES) {
      rows.grad_lane[lane] = array + std::min(first_row + lane, pass.batch - 1) * stride * width;
    }
    return rows;
  }
  Rows rows_at(long time, float *array, int width) const {
    return rows(array + time * width, width, pass.steps);
  }
  Rows inputs_at(int time) const { return rows_at(time, pass.inputs, 3 * n); }
  Lanes *tape_at(int time) const {
    return pass.tape + (long(first_row / LANES) * pass.steps + time) * taped(n);
  }

  // What the next step loads, and where this one stores.
  void look_ahead(int time) {
    prefetcher.forget();
    if (int next = BACKWARD ? time - 1 : time + 1; 0 <= next && next < pass.steps) {
      prefetcher.expect(tape_at(next), taped(n) * sizeof(Lanes));
      prefetcher.expect(inputs_at(next));
    }
    if (!BACKWARD) return prefetcher.expect(rows_at(time, pass.states, n));
    if (time > 1) {
      prefetcher.expect(rows_at(time - 2, pass.states, n));
      prefetcher.expect(rows_at(time - 2, pass.grad_states, n));
    }
    prefetcher.expect(rows_at(time, pass.reset_states, n));
    prefetcher.expect(rows_at(time, pass.grad_products, 3 * n));
    prefetcher.expect(rows_at(time, pass.grad_inputs, 3 * n));
  }

  // Forwards, it replaces `state`. Backwards, it takes `grad_next_state` one step earlier.
  void step(int time) {
    const float radius = pass.operand_radius, step_radius = pass.step_radius;
    auto affine = [=](auto &s) {
      auto from_state = s.bounded_exp0(s.operand(0), radius);
      return s.add(s.add(from_state, s.bounded_exp0(s.operand(1), radius)), s.operand(2));
    };
    auto log_affine = [=](auto &s) { return s.log0(affine(s)); };
    auto towards = [](auto &s) {
      return s.log0(s.add(s.scaled(s.exp0(s.operand(1)), -1), s.operand(0)));
    };
    auto moved = [=](auto &s) {
      return s.log0(s.add(s.exp0(s.operand(1)), s.bounded_exp0(s.operand(0), step_radius)));
    };

    Lanes *products = tape_at(time), *dots = products + 3 * n;
    auto fold = [&](auto formula, auto *...operands) {
      constexpr int N = sizeof...(operands);
      Lanes *own_dots = dots;
      dots += pairs(N);  // `taped` has room for exactly the five folds below.
      return Fold<N, BACKWARD>(formula, {operands...}, n, own_dots);
    };
    auto fold_part = [&](auto formula, Part part) {
      return fold(formula, products + part * n, input + part * n, bias + part * n);
    };

    look_ahead(time);
    inputs_at(time).load(input);
    if (!BACKWARD) weights.gates.multiply(state, products, prefetcher);
    auto reset_fold = fold_part(log_affine, RESET), update_fold = fold_part(log_affine, UPDATE);
    reset_fold.combine(sums);
    update_fold.combine(sums + n);
    EACH(k, 2 * n) gates[k] = sigmoid(gain[k] * sums[k]);
    EACH(k, n) reset_state[k] = reset[k] * state[k];
    if (!BACKWARD) weights.candidate.multiply(reset_state, products + CANDIDATE * n, prefetcher);
    auto candidate_fold = fold_part(affine, CANDIDATE);
    candidate_fold.combine(candidate);
    auto way_fold = fold(towards, candidate, state);
    way_fold.combine(way);
    EACH(k, n) move[k] = update[k] * way[k];
    auto move_fold = fold(moved, move, state);
    if constexpr (BACKWARD) {
      move_fold.backward(grad_next_state, {grad_move, grad_state});
      EACH(k, n) {
        grad_way[k] = grad_move[k] * update[k];
        back_through_gate(UPDATE * n + k, grad_move[k] * way[k]);
      }
      way_fold.backward(grad_way, {grad_candidate, grad_state});
      back_through_affine(candidate_fold, CANDIDATE, grad_candidate);
      weights.candidate.multiply(grad_products + CANDIDATE * n, grad_multiplied, prefetcher);
      EACH(k, n) {
        grad_state[k] += grad_multiplied[k] * reset[k];
        back_through_gate(RESET * n + k, grad_multiplied[k] * state[k]);
      }
      back_through_affine(update_fold, UPDATE, grad_sums + n);
      back_through_affine(reset_fold, RESET, grad_sums);
      weights.gates.multiply(grad_products, grad_multiplied, prefetcher);
      EACH(k, n) grad_next_state[k] = grad_state[k] + grad_multiplied[k];
      rows_at(time, pass.grad_inputs, 3 * n).store(grad_input);
      rows_at(time, pass.grad_products, 3 * n).store(grad_products);
      rows_at(time, pass.reset_states, n).store(reset_state);
    } else {
      move_fold.combine(state);
    }
  }

  void back_through_gate(int k, Lanes grad_gate) {
    Lanes grad_logit = grad_gate * gates[k] * (1 - gates[k]);
    grad_gain[k] += grad_logit * sums[k];
    grad_sums[k] = grad_logit * gain[k];
  }

  void back_through_affine(const Fold<3, BACKWARD> &fold, Part part, const Lanes *grad_out) {
    fold.backward(grad_out,
                  {grad_products + part * n, grad_input + part * n, grad_bias + part * n});
  }
};

}  // namespace

extern "C" long tape_floats(int batch, int steps, int n) {
  return long(batch + LANES - 1) / LANES * LANES * steps * taped(n);
}

extern "C" void forward(const Pass *pass) {
  Weights weights(*pass, false);
#pragma omp parallel for num_threads(pass->threads)
  for (int row = 0; row < pass->batch; row += LANES) Cell<false>(*pass, weights, row).forward();
}

extern "C" void backward(const Pass *pass) {
  Weights weights(*pass, true);
#pragma omp parallel for num_threads(pass->threads)
  for (int row = 0; row < pass->batch; row += LANES) Cell<true>(*pass, weights, row).backward();
}
