#include <iostream>
#include <nlohmann/json.hpp>

#include "command.hpp"

namespace quadriga::cli {

void Report::add(const std::string& name, const Value& value) {
  entries_.emplace_back(name, value);
}

void Report::print(bool json) const {
  using Json = nlohmann::ordered_json;
  Json object;
  for (const auto& entry : entries_)
    std::visit([&](const auto& value) { object[entry.first] = value; }, entry.second);
  const auto dump = [](const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  if (json) {
    std::cout << dump(object) << '\n';
    return;
  }
  for (const auto& item : object.items()) {
    const Json& value = item.value();
    std::cout << item.key() << ": " << (value.is_string() ? value.get<std::string>() : dump(value))
              << '\n';
  }
}

}  // namespace quadriga::cli
