// Calibrations in YAML or JSON, as mappings that say where an entry is when it is wrong.
#pragma once

#include <yaml-cpp/yaml.h>

#include "matrices.hpp"

namespace quadriga::io::detail {

/// The spellings of an entry's key. The first is named if there is none.
using Keys = std::initializer_list<const char*>;

class Section {
 public:
  Section(const YAML::Node& node, std::string name) : node_(node), name_(std::move(name)) {}

  static Section load(std::string_view text, const std::string& name);

  /// The first of these keys that it has, or null.
  const char* find(Keys keys) const;

  Section section(const std::string& key) const { return {child({key.c_str()}), name_}; }

  /// The one item of a list.
  Section only_item(const char* key) const;

  /// OpenCalib wraps its "param" in a mapping whose one key is the sensor's name.
  Section unwrapped() const;

  /// The file, the line and the key.
  std::string place(Keys keys) const;

  /// Empty if there is no such entry.
  std::string word(const char* key) const;

  /// A number, a list, a list of rows, or any of those under "data".
  Numbers numbers(Keys keys) const;

  /// A whole number from 0 up, which is 0 if there is no such entry.
  std::int32_t count(const char* key) const;

  Affine pose(Keys keys) const { return to_pose(numbers(keys), place(keys)); }

  const YAML::Node& node() const { return node_; }
  const std::string& file_name() const { return name_; }

 private:
  YAML::Node child(Keys keys) const;

  YAML::Node node_;
  std::string name_;
};

/// Sets the camera's model and distortion. Refuses a section that tells of its lens in any entry
/// that this does not read.
void read_lens(const Section& section, Camera& camera);

}  // namespace quadriga::io::detail
