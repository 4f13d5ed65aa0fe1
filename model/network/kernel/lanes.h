// Several sequences advance together, one in each lane of a SIMD register. A vector is then an
// array of `Lanes`, and all arithmetic is written as if for one sequence.
#pragma once

#define EACH(index, count) for (int index = 0, end = (count); index < end; ++index)
// For loops over registers, which stay in memory unless the loop is written out.
#define UNROLLED(index, count) _Pragma("GCC unroll 16") EACH(index, count)
// For what a step does several times: one copy compiles sooner.
#define OUTLINED __attribute__((noinline, flatten))

#ifdef __AVX__
constexpr int LANES = 8;
#else
constexpr int LANES = 4;
#endif

typedef float Lanes __attribute__((vector_size(4 * LANES)));
typedef int Integers __attribute__((vector_size(4 * LANES)));

inline Lanes all(float x) { return x - Lanes{}; }
inline Lanes at_least(Lanes x, float floor) { return x > floor ? x : all(floor); }
inline Lanes at_most(Lanes x, float ceiling) { return x < ceiling ? x : all(ceiling); }

// ---- Functions of all lanes at once, which not every C library has.

constexpr float LN2 = 0.69314718f;
constexpr int MANTISSA_BITS = 23, EXPONENT_BIAS = 127;

inline Lanes sqrt(Lanes x) {
  Lanes root;
  EACH(lane, LANES) root[lane] = __builtin_sqrtf(x[lane]);
  return root;
}

// e^x - 1, from x = k·ln 2 + r and Taylor's series for the small r.
inline Lanes expm1(Lanes x) {
  x = at_most(at_least(x, -80), 80);
  Integers biased = __builtin_convertvector(x * (1 / LN2) + (EXPONENT_BIAS + .5f), Integers);
  Lanes power = (Lanes)(biased << MANTISSA_BITS);
  Lanes r = x - __builtin_convertvector(biased - EXPONENT_BIAS, Lanes) * LN2, rr = r * r;
  Lanes tail = (1 / 2.f + r * (1 / 6.f)) + rr * (1 / 24.f + r * (1 / 120.f) + rr * (1 / 720.f));
  return power * (r + rr * tail) + (power - 1);
}

inline Lanes sigmoid(Lanes x) { return 1 / (2 + expm1(-x)); }

inline Lanes tanh(Lanes x) {
  Lanes e = expm1(2 * x);
  return e / (e + 2);
}

// For x in [0, 1). With 2^k nearest to (1 + x) / (1 - x), it is k·ln 2 / 2 + atanh(s), s small.
inline Lanes atanh(Lanes x) {
  Integers biased = (Integers)(1.41421356f * (1 + x) / (1 - x)) >> MANTISSA_BITS;
  Lanes power = (Lanes)(biased << MANTISSA_BITS);
  Lanes s = (2 * x - (power - 1) * (1 - x)) / (2 + (power - 1) * (1 - x)), ss = s * s;
  Lanes series = s + s * ss * (1 / 3.f + ss * (1 / 5.f + ss * (1 / 7.f)));
  return __builtin_convertvector(biased - EXPONENT_BIAS, Lanes) * (LN2 / 2) + series;
}
