// What a launch of a block Gibbs step draws on a grid, and with which random numbers.
#pragma once

#include <quadriga/detail/philox.hpp>

#include "lines.hpp"

namespace quadriga::detail::mrf {

/// In each chain, the segments of the selected lines.
struct Blocks {
  Lines lines;
  Segments segments;
  Selection selected;
  int chains;  ///< For each model.
  bool apart;  ///< Ignores the neighbouring lines.
};

template <class Floats>
struct Uniforms {
  Floats a, b, c, d;  // not an array, which a GPU would keep in memory
  QUADRIGA_INLINE Floats operator[](int i) const {
    return i < 2 ? (i == 0 ? a : b) : (i == 2 ? c : d);
  }
};

/// What turns a position on a line into the counter of its random number.
struct Stream {
  std::uint64_t seed;
  int sweep;
  int first_chain;
  int outer_origin;
  int position_origin;

  /// One counter serves four pixels. The arrays have an entry for each lane.
  template <class Floats>
  QUADRIGA_INLINE Uniforms<Floats> four_uniforms(BitsOf<Floats> quad, const int* lines,
                                                 const int* chains) const {
    using Bits = BitsOf<Floats>;
    Bits line, chain;
    memcpy(&line, lines, sizeof(Bits));
    memcpy(&chain, chains, sizeof(Bits));
    const auto random = philox_lanes<Bits>(seed, quad, line, Bits{} + sweep, chain + first_chain);
    return {unit_float<Floats>(random.word[0]), unit_float<Floats>(random.word[1]),
            unit_float<Floats>(random.word[2]), unit_float<Floats>(random.word[3])};
  }
};

}  // namespace quadriga::detail::mrf
