#include "inputs.hpp"

#include <algorithm>
#include <numeric>
#include <quadriga/io/file.hpp>
#include <random>
#include <tuple>

namespace quadriga::bench {
namespace {

constexpr std::int64_t event_cells = 431'521;

void add_cell(io::CellTable& cells, std::uint32_t module, std::uint32_t channel0,
              std::uint32_t channel1, float value) {
  cells.module.push_back(module);
  cells.channel0.push_back(channel0);
  cells.channel1.push_back(channel1);
  cells.value.push_back(value);
}

const CellInput& trackml_event() {
  static const CellInput event = [] {
    const std::string folder = *data_file("clustering/trackml/");
    CellInput input{
        io::parse_cells(io::read_file(folder + "event000021000-traccc-cells.csv.gz"), "cells"), {}};
    input.geometry = io::parse_geometry(io::read_file(folder + "detector_kaggle.csv.gz"),
                                        "detector", input.cells)
                         .modules;
    return input;
  }();
  return event;
}

/// Copies of the event, each in modules of its own.
CellInput events(std::uint32_t count, bool is_sorted) {
  const io::CellTable& cells = trackml_event().cells;
  const std::vector<ModuleGeometry>& geometry = trackml_event().geometry;
  std::vector<std::size_t> order(cells.module.size());
  std::iota(order.begin(), order.end(), 0);
  if (is_sorted) {
    const auto key = [&](std::size_t i) {
      return std::tuple(cells.module[i], cells.channel1[i], cells.channel0[i], i);
    };
    std::sort(order.begin(), order.end(), [&](auto a, auto b) { return key(a) < key(b); });
  } else {
    std::shuffle(order.begin(), order.end(), std::mt19937(1));
  }
  CellInput input;
  for (std::uint32_t event = 0; event < count; ++event) {
    for (const std::size_t i : order) {
      add_cell(input.cells, cells.module[i] + input.geometry.size(), cells.channel0[i],
               cells.channel1[i], cells.value[i]);
    }
    input.geometry.insert(input.geometry.end(), geometry.begin(), geometry.end());
  }
  return input;
}

/// The first `count` pixels of one square module for which is_lit(column, row) holds.
template <class Predicate>
CellInput one_module(int side, std::int64_t count, Predicate is_lit) {
  CellInput input{{}, {ModuleGeometry{}}};
  std::minstd_rand random(1);
  for (int row = 0; count > 0; ++row) {
    for (int column = 0; column < side && count > 0; ++column) {
      if (!is_lit(column, row)) continue;
      add_cell(input.cells, 0, column, row, static_cast<float>(1 + random() % 255) / 64);
      --count;
    }
  }
  return input;
}

CellInput noisy_module(std::int64_t count) {
  constexpr int side = 512;
  std::vector<char> lit(side * side);
  std::fill_n(lit.begin(), count, 1);
  std::shuffle(lit.begin(), lit.end(), std::mt19937(1));
  return one_module(side, count, [&](int column, int row) { return lit[row * side + column]; });
}

/// Square rings, each opened at its upper left corner and joined there to the next one inside.
bool is_on_spiral(int column, int row, int side) {
  const int ring = std::min({column, row, side - 1 - column, side - 1 - row});
  return (ring % 2 == 0) != (column == ring && row == ring + 1);
}

CellInput hot_pixel(std::int64_t count) {
  CellInput input = one_module(1, count, [](int, int) { return true; });
  std::fill(input.cells.channel1.begin(), input.cells.channel1.end(), 0);
  return input;
}

/// The floor is 16 bytes in and a label out for each cell, and a measurement for each cluster.
Case cells_case(const std::string& name, std::int64_t cells, double clusters = 0) {
  const auto count = static_cast<double>(cells);
  return {"clustering", name, cells, {16 * count, 4 * count + sizeof(Measurement) * clusters}};
}

/// Of Timepix3, in ticks of 1.5625 ns.
constexpr std::int64_t timepix_window = 192;

struct Hit {
  std::int64_t time;
  std::uint32_t chip, x, y;
  float value;
};

CellInput in_time_order(std::vector<Hit> hits) {
  std::stable_sort(hits.begin(), hits.end(),
                   [](const Hit& a, const Hit& b) { return a.time < b.time; });
  CellInput input{{}, std::vector<ModuleGeometry>(4), timepix_window};
  for (const Hit& hit : hits) {
    add_cell(input.cells, hit.chip, hit.x, hit.y, hit.value);
    input.cells.time.push_back(hit.time);
  }
  return input;
}

/// A recorded run, over and over.
CellInput recorded_hits(const std::string& file, std::size_t count) {
  const io::CellTable cells =
      io::parse_cells(io::read_file(*data_file("clustering/timepix3/" + file)), file);
  const auto [first, last] = std::minmax_element(cells.time.begin(), cells.time.end());
  std::vector<Hit> hits(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t k = i % cells.time.size();
    const auto repeat = static_cast<std::int64_t>(i / cells.time.size());
    hits[i] = {cells.time[k] + repeat * (*last - *first + 1000), cells.module[k], cells.channel0[k],
               cells.channel1[k], cells.value[k]};
  }
  return in_time_order(std::move(hits));
}

/// Short random walks on four chips, at the 80 million hits a second of one Timepix3.
CellInput generated_hits(std::size_t count) {
  std::mt19937 random(1);
  const auto below = [&](std::uint32_t limit) {
    return static_cast<std::uint32_t>(random() % limit);
  };
  std::vector<Hit> hits;
  for (std::int64_t start = 0; hits.size() < count; start += below(80)) {
    Hit hit{0, below(4), 16 + below(224), 16 + below(224), 0};
    const std::uint32_t heading = below(2);
    for (std::uint32_t left = 1 + below(9); left > 0 && hits.size() < count; --left) {
      hit.time = start + below(40);
      hit.value = static_cast<float>(1 + below(200));
      hits.push_back(hit);
      (heading == 0 ? hit.x : hit.y) += 1;
      (heading == 0 ? hit.y : hit.x) += below(3) - 1;
    }
  }
  return in_time_order(std::move(hits));
}

template <class Make>
CellCase timed_case(const std::string& name, std::int64_t hits, Make make) {
  const auto count = static_cast<double>(hits);
  return {{"clustering", name, hits, {24 * count, 4 * count}},
          [=] { return make(hits); },
          false,
          false,
          true};
}

}  // namespace

const std::vector<CellCase>& cell_cases() {
  static const std::vector<CellCase> cases = [] {
    std::vector<CellCase> all;
    if (data_file("")) {
      all = {
          {cells_case("trackml", event_cells, 125'266), [] { return events(1, true); }, true, true},
          {cells_case("trackml", 100 * event_cells, 12'526'600), [] { return events(100, true); }},
          {cells_case("trackml_shuffled", event_cells, 125'266), [] { return events(1, false); }}};
    }
    all.push_back(
        {cells_case("module_512_10%", 26'214), [] { return noisy_module(26'214); }, true});
    all.push_back(
        {cells_case("module_512_50%", 131'072), [] { return noisy_module(131'072); }, true, true});
    all.push_back({cells_case("blob", 10'000'000),
                   [] { return one_module(3163, 10'000'000, [](int, int) { return true; }); }});
    constexpr int side = 4471;  // a spiral of odd side s has (s + 1)^2 / 2 - 1 cells
    constexpr std::int64_t spiral_cells = (side + 1) * (side + 1) / 2 - 1;
    all.push_back({cells_case("spiral", spiral_cells), [] {
                     return one_module(side, spiral_cells, [](int column, int row) {
                       return row >= side || is_on_spiral(column, row, side);
                     });
                   }});
    all.push_back({cells_case("hot_pixel", 1'000'000), [] { return hot_pixel(1'000'000); }});
    const auto background = [](std::size_t hits) {
      return recorded_hits("ornl_background.hits.csv.gz", hits);
    };
    const auto ions = [](std::size_t hits) {
      return recorded_hits("pymepix_centroid_test.hits.csv", hits);
    };
    if (data_file("")) {
      all.push_back(timed_case("hits_background", 98'548, background));
      all.push_back(timed_case("hits_background", 10'000'000, background));
      all.push_back(timed_case("hits_ions", 10'000'000, ions));
    }
    all.push_back(timed_case("hits_tracks", 10'000'000, generated_hits));
    return all;
  }();
  return cases;
}

std::shared_ptr<const void> remember(const std::string& name,
                                     const std::function<std::shared_ptr<const void>()>& make) {
  static std::string last_name;
  static std::shared_ptr<const void> last;
  if (last_name != name) {
    last = {};
    last = make();
    last_name = name;
  }
  return last;
}

std::shared_ptr<const CellInput> input_of(const CellCase& cell_case) {
  return std::static_pointer_cast<const CellInput>(
      remember(cell_case.which.name + std::to_string(cell_case.which.size),
               [&] { return std::make_shared<const CellInput>(cell_case.make()); }));
}

}  // namespace quadriga::bench
