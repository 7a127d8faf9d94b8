// The first stage of a shared patch in order of address: check the cells, merge duplicates, and
// drop those below the thresholds.
#pragma once

#include "duplicates.hpp"

namespace quadriga::detail::clustering {

template <class Space>
struct ScreenCells {
  SharedPatch patch;
  Span<const float> later_blocks;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    const CellReader& input = patch.input;
    Tally& tally = *patch.tally;
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      const Index rank = patch.rank_of(cell);
      const Address address = input.address(rank), before = input.address(max(rank - 1, 0)),
                    after = input.address(min(rank + 1, input.size - 1));
      const float own_value = input.value(rank);
      float value = own_value;
      Index parent = cell;
      if (QUADRIGA_UNLIKELY(!(address < after)) && rank + 1 < input.size &&
          !input.are_in_order(rank, rank + 1))
        raise_flag<Space>(tally.is_unsorted);
      if (QUADRIGA_UNLIKELY(address == before) && cell > 0 && repeats(patch, rank, rank - 1)) {
        parent = patch.repeated(start_of_run(patch, rank) - patch.first_rank);
        if (patch.rules.duplicates == Duplicates::refuse)
          tally.first_duplicate.template report<Space>(input.source(rank));
      } else {
        if (QUADRIGA_UNLIKELY(address == after) && repeats(patch, rank + 1, rank))
          value = merge_run(patch, rank, later_blocks);
        if (patch.rules.drops_cells && !patch.keeps(address, value))
          parent = none, value = own_value;
      }
      if (!input.is_valid(address, value))
        tally.first_invalid.template report<Space>(input.source(rank));
      patch.start(cell, address.key, value, parent);
    }
  }
};

}  // namespace quadriga::detail::clustering
