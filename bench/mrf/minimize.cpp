// Sizes count the model's pixel-labels.
#include "scenes.hpp"

namespace quadriga::bench {
namespace {

enum class Rivals { none, serial, all };

#ifdef QUADRIGA_HAS_MAXFLOW
/// A cut must have our energy. Expansion must come near it, and not below it by 0.1%.
Trial peer_trial(const std::shared_ptr<const PlainModel>& model) {
  const auto state = std::make_shared<std::vector<int>>();
  if (model->labels == 2)
    return {[=] { *state = minimum_cut(*model); },
            [=] {
              return Counters{{"check", model->energy(*state)}};
            }};
  const auto counters = [=] {
    const Kokkos::DefaultHostExecutionSpace exec;
    const double ours = (model->shape.size() == 2 ? mrf::minimize(exec, grid_of(exec, *model))
                                                  : mrf::minimize(exec, graph_of(exec, *model)))
                            .energy[0];
    const double reached = model->energy(*state), above = reached / ours - 1;
    return Counters{
        {"energy", reached}, {"deviation", std::max(above, -20 * above)}, {"tolerance", 0.02}};
  };
  return {[=] { *state = alpha_expansion(*model); }, counters};
}
#endif

void add_best(const std::string& name, std::int64_t sites, int labels, const Scene& scene,
              Rivals rivals = Rivals::all) {
  const Case which{"mrf", name, sites * labels};
  add_ours(which, scene, rivals != Rivals::none, [=](auto exec, auto model) {
    using Space = decltype(exec);
    const auto state = std::make_shared<std::pair<mrf::Minimum<Space>, Workspace<Space>>>();
    const auto counters = [=] {
      const auto& found = state->first;
      return Counters{
          {"energy", found.energy[0]},
          {"lower_bound", found.lower_bound[0]},
          {"sweeps", found.sweeps},
          {"check", found.energy[0]},
          {"workspace_per_unary", state->second.bytes() / (4.0 * static_cast<double>(which.size))}};
    };
    return Trial{[=] { mrf::minimize(exec, model, state->first, {}, state->second); }, counters};
  });
#ifdef QUADRIGA_HAS_MAXFLOW
  if (rivals != Rivals::all) return;
  add(which, labels == 2 ? "maxflow" : "expansion", [=]() -> std::optional<Trial> {
    if (const auto model = scene()) return peer_trial(model);
    return std::nullopt;
  });
#endif
}

void add_photo(const std::string& name, int side, int labels,
               const std::function<PlainModel(const Picture&)>& make) {
  add_best(name, side * side, labels,
           cached(name + std::to_string(side), [=]() -> std::optional<PlainModel> {
             if (const auto path = data_file("mrf/teddy-imL.png"))
               return make(photograph(io::read_image(*path), side));
             return std::nullopt;
           }));
}

void add_scan(const std::string& name, int side, int labels,
              const std::function<PlainModel(const Picture&)>& make) {
  add_best(name, side * side * side, labels,
           cached(name + std::to_string(side), [=] { return make(scan(side)); }));
}

const Registration registration([] {
  add_best("best_simple", 288 * 384, 16, middlebury("simple"));
  add_best("best_tsukuba", 288 * 384, 16, middlebury("tsukuba"));
  add_best("best_venus", 383 * 434, 20, middlebury("venus"), Rivals::serial);
  add_best("best_teddy", 375 * 450, 60, middlebury("teddy"));
  add_best("best_penguin", 179 * 122, 256, middlebury("penguin"), Rivals::none);
  add_best("best_house", 256 * 256, 256, middlebury("house"), Rivals::none);
  add_best("best_generated", 1080 * 1920, 64, generated_stereo(1080, 1920, 64), Rivals::none);
  for (const int side : {10, 40})
    add_best("best_small", side * side, 8, generated_stereo(side, side, 8), Rivals::serial);

  const auto seeds_of = [](int labels) {
    return [=](const Picture& picture) { return seeded(picture, labels); };
  };
  for (const int side : {512, 4096}) {
    add_photo("cut_seeded_photo", side, 2, seeds_of(2));
    add_photo("cut_photo", side, 2, thresholded);
  }
  for (const int side : {64, 256}) {
    add_scan("cut_seeded_volume", side, 2, seeds_of(2));
    add_scan("cut_volume", side, 2, thresholded);
  }
  add_photo("best_seeded_photo", 512, 6, seeds_of(6));
  add_scan("best_seeded_volume", 64, 4, seeds_of(4));
  add_photo("best_photomontage", 384, 5,
            [](const Picture& picture) { return photomontage(picture, 5); });
  add_best("best_mesh", 20000, 100, cached("mesh", [] { return textured_mesh(20000, 100); }));
});

}  // namespace
}  // namespace quadriga::bench
