// UAI evidence: "k" and k pairs of a variable and its label. The older layout puts a number of
// samples first. One such sample makes the count of words even; the newer layout's is odd.
#include <cmath>
#include <filesystem>
#include <quadriga/io/file.hpp>
#include <quadriga/io/mrf.hpp>

#include "words.hpp"

namespace quadriga::io {

void apply_evidence(std::string_view bytes, const std::string& name, PairwiseModel& model) {
  std::string storage;
  detail::Words words(detail::decode_text(bytes, storage, name), name);
  const std::int64_t variables = model.unary.shape[0], labels = model.unary.shape[1];
  const bool counts_samples = words.words_left() % 2 == 0;
  if (counts_samples) words.number("a count and pairs, or before them the number of samples", 1, 1);
  const auto pairs = static_cast<std::int64_t>(words.words_left() / 2);
  words.number("a single sample, with its number of observed variables", pairs, pairs);

  for (std::int64_t pair = 0; pair < pairs; ++pair) {
    const auto variable = words.number<std::int64_t>("a variable", 0, variables - 1);
    // An even number of samples can have just as many words as one with that many pairs.
    if (!counts_samples && pairs % 2 == 0 && words.ends_line())
      words.refuse("a single sample, with each variable and its label on one line");
    const auto label = words.number<std::int64_t>("a label", 0, labels - 1);
    double* const costs = &model.unary.values[variable * labels];
    if (std::isinf(costs[label])) words.refuse("a label that variable ", variable, " can take");
    for (std::int64_t other = 0; other < labels; ++other) {
      if (other != label) costs[other] = HUGE_VAL;
    }
  }
}

std::string evidence_beside(const std::string& path) {
  namespace fs = std::filesystem;
  const auto without_extension = [](const std::string& name) {
    return fs::path(name).replace_extension().string();
  };
  std::vector<std::string> found;
  const auto look_beside = [&](const std::string& stem) {
    std::error_code absent;
    for (const std::string& name : {stem + ".evid", stem + ".evid.gz", stem + ".EVID"}) {
      const bool is_known = !found.empty() && fs::equivalent(found[0], name, absent);
      if (!is_known && fs::exists(fs::symlink_status(name, absent))) found.push_back(name);
    }
  };
  const std::string plain = is_gzip_name(path) ? without_extension(path) : path;
  look_beside(plain);
  if (plain != path) look_beside(path);
  if (found.size() == 1) return found[0];
  // Some collections drop the ".uai", but such a name can as well belong to another model.
  if (found.empty()) look_beside(without_extension(plain));
  if (found.empty()) return {};
  quadriga::detail::fail(path, ": cannot tell whether ", found[0],
                         found.size() > 1 ? " or " + found[1] : "",
                         " is its evidence; pass --evidence FILE or --no-evidence");
}

}  // namespace quadriga::io
