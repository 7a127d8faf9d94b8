#include "document.hpp"

#include <cmath>

#include "text.hpp"

namespace quadriga::io::detail {

static void append_numbers(const YAML::Node& node, int depth, Numbers& found,
                           const std::string& place) {
  if (node.IsSequence() && depth < 2 && node.size() <= 16) {
    for (const YAML::Node& item : node) append_numbers(item, depth + 1, found, place);
  } else if (!YAML::convert<double>::decode(node, found.emplace_back())) {
    fail(place, " must be a small matrix of numbers");
  }
}

Section Section::load(std::string_view text, const std::string& name) {
  constexpr std::size_t longest = 1 << 24;
  if (text.size() > longest)
    fail(name, ": at ", text.size(), " bytes it is too long for a calibration");
  std::string document;
  while (!text.empty()) {
    document += take_line(text);
    if (!text.empty()) document += '\n';
  }
  // OpenCV's directive is not YAML, but makes a good comment.
  if (const auto directive = document.find("%YAML"); directive != std::string::npos)
    document[directive] = '#';
  try {
    return {YAML::Load(document), name};
  } catch (const YAML::Exception& error) {
    fail(name, ": line ", error.mark.line + 1,
         ": is neither KITTI's format, YAML nor JSON: ", quote(error.msg));
  }
}

const char* Section::find(Keys keys) const {
  for (const char* key : keys) {
    if (node_.IsMap() && node_[key]) return key;
  }
  return nullptr;
}

Section Section::only_item(const char* key) const {
  const YAML::Node list = child({key});
  if (!list.IsSequence() || list.size() != 1)
    fail(place({key}), " must list one frame, but has ", list.size(),
         " entries; keep the one that the cloud belongs to");
  return {list[0], name_};
}

Section Section::unwrapped() const {
  if (!node_.IsMap() || node_.size() != 1) return *this;
  const Section inner(node_.begin()->second, name_);
  return inner.find({"param"}) ? inner.section("param") : *this;
}

std::string Section::place(Keys keys) const {
  return name_ + ": line " + std::to_string(child(keys).Mark().line + 1) + ": " + find(keys);
}

std::string Section::word(const char* key) const {
  return find({key}) && node_[key].IsScalar() ? node_[key].Scalar() : "";
}

Numbers Section::numbers(Keys keys) const {
  const Section value(child(keys), name_);
  Numbers found;
  append_numbers(value.find({"data"}) ? value.child({"data"}) : value.node_, 0, found, place(keys));
  return found;
}

std::int32_t Section::count(const char* key) const {
  const Numbers found = find({key}) ? numbers({key}) : Numbers{0};
  if (found.size() != 1 || !(found[0] >= 0 && found[0] < 1e9 && found[0] == std::floor(found[0])))
    fail(place({key}), " must be a whole number from 0 up");
  return static_cast<std::int32_t>(found[0]);
}

YAML::Node Section::child(Keys keys) const {
  const char* const key = find(keys);
  if (!key) fail(name_, ": has no entry ", quote(*keys.begin()));
  return node_[key];
}

}  // namespace quadriga::io::detail
