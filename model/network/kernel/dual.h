// Numbers that carry their slopes with respect to P inputs. With P = 0 they are plain numbers.
#pragma once

#include "lanes.h"

template <int P> struct Dual {
  Lanes value{};
  Lanes slope[P + !P]{};

  Dual() = default;
  Dual(float constant) : value(all(constant)) {}

  // The chain rule, given a function's result and derivative at this number.
  Dual through(Lanes result, Lanes derivative) const {
    Dual out;
    out.value = result;
    UNROLLED(p, P) out.slope[p] = slope[p] * derivative;
    return out;
  }
  friend Dual operator+(const Dual &a, const Dual &b) {
    Dual out;
    out.value = a.value + b.value;
    UNROLLED(p, P) out.slope[p] = a.slope[p] + b.slope[p];
    return out;
  }
  friend Dual operator*(const Dual &a, const Dual &b) {
    Dual out;
    out.value = a.value * b.value;
    UNROLLED(p, P) out.slope[p] = a.slope[p] * b.value + a.value * b.slope[p];
    return out;
  }
  friend Dual operator-(const Dual &a, const Dual &b) { return a + b * -1.f; }
  friend Dual operator/(const Dual &a, const Dual &b) {
    Lanes inverse = 1 / b.value;
    return a * b.through(inverse, -inverse * inverse);
  }
  friend Dual at_least(const Dual &a, float floor) {
    return a.through(at_least(a.value, floor), a.value > floor ? all(1) : all(0));
  }
  friend Dual at_most(const Dual &a, float ceiling) {
    return a.through(at_most(a.value, ceiling), a.value < ceiling ? all(1) : all(0));
  }
  friend Dual sqrt(const Dual &a) {
    Lanes y = sqrt(a.value);
    return a.through(y, .5f / y);
  }
  friend Dual tanh(const Dual &a) {
    Lanes y = tanh(a.value);
    return a.through(y, 1 - y * y);
  }
  friend Dual atanh(const Dual &a) {
    return a.through(atanh(a.value), 1 / (1 - a.value * a.value));
  }
};
