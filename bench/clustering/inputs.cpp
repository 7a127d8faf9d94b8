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
  const auto& [cells, geometry] = trackml_event();
  std::vector<std::size_t> order(cells.module.size());
  std::iota(order.begin(), order.end(), 0);
  if (is_sorted) {
    const auto key = [&cells = cells](std::size_t i) {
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

/// The last input, of either kind, and the name of its case.
struct LastInput {
  std::string name;
  std::shared_ptr<const void> input;
} last;

template <class Input, class Make>
std::shared_ptr<const Input> remember(const Case& which, Make make) {
  const std::string name = which.name + std::to_string(which.size);
  if (last.name != name) {
    last = {};
    last = {name, std::make_shared<const Input>(make())};
  }
  return std::static_pointer_cast<const Input>(last.input);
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
    return all;
  }();
  return cases;
}

std::shared_ptr<const CellInput> input_of(const CellCase& cell_case) {
  return remember<CellInput>(cell_case.which, cell_case.make);
}

std::vector<MaskCase> mask_cases() {
  constexpr std::int64_t pixels = std::int64_t{mask_side} * mask_side;
  std::vector<MaskCase> cases;
  for (const auto& [name, density] :
       {std::pair("mask_0.1%", 0.001), {"mask_1%", 0.01}, {"mask_10%", 0.1}, {"mask_50%", 0.5}})
    cases.push_back({{"clustering", name, pixels, {1.0 * pixels, 4.0 * pixels}}, density});
  return cases;
}

// bench/peers/clustering.py makes the same masks.
std::shared_ptr<const std::vector<std::uint8_t>> input_of(const MaskCase& mask_case) {
  return remember<std::vector<std::uint8_t>>(mask_case.which, [&] {
    std::vector<std::uint8_t> mask(mask_case.which.size);
    const auto threshold = static_cast<std::uint32_t>(mask_case.density * 0x1p32);
    for (std::uint32_t pixel = 0; pixel < mask.size(); ++pixel) {
      std::uint32_t hash = pixel;
      for (int round = 0; round < 3; ++round) hash = (hash ^ hash >> 16) * 0x45d9f3bU;
      mask[pixel] = hash < threshold;
    }
    return mask;
  });
}

}  // namespace quadriga::bench
