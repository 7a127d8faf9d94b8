// The lines of Triangle's files: a count, and then so many numbered records. A '#' starts a
// comment.
#pragma once

#include <algorithm>
#include <cmath>
#include <quadriga/error.hpp>

#include "text.hpp"

namespace quadriga::io::detail {

class NumberedLines {
 public:
  NumberedLines(std::string_view bytes, std::string file_name)
      : file_name_(std::move(file_name)), rest_(decode_text(bytes, converted_, file_name_)) {}
  NumberedLines(const NumberedLines&) = delete;
  NumberedLines& operator=(const NumberedLines&) = delete;

  /// False at the end of the file.
  bool next() {
    for (fields_.clear(); fields_.empty() && !rest_.empty();) {
      std::string_view line = take_line(rest_);
      ++line_;
      line = trim(line.substr(0, line.find('#')));
      if (line.empty()) continue;
      // A comma among blanks is a decimal one, unless it ends a field.
      split_fields(line, line.find_first_of(" \t") == std::string_view::npos ? ',' : ' ', fields_);
      for (std::string_view& field : fields_) {
        if (!field.empty() && field.back() == ',') field.remove_suffix(1);
      }
      while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
    }
    return !fields_.empty();
  }

  std::size_t width() const { return fields_.size(); }

  /// This line's first field, which counts the records that follow.
  std::int64_t count(const char* what, std::size_t most_fields) const {
    const auto value = get<std::int32_t>(0, what);
    if (width() > most_fields)
      fail("expected ", what, ", but found ", width(),
           " numbers; is the count before it too small?");
    if (value < 0 || static_cast<std::size_t>(value) > rest_.size() / 2)
      fail(what, " is ", value, ", but the file has no room for so many");
    return value;
  }

  /// Goes to record i of `count`, which must have so many fields.
  void next_record(const char* what, std::int64_t i, std::int64_t count, std::size_t least_fields) {
    if (!next()) fail("the file ends after ", i, " of its ", count, " ", what);
    if (width() < least_fields)
      fail("expected ", least_fields, " numbers for one of the ", count, " ", what, ", but found ",
           width());
  }

  template <class T>
  T get(std::size_t field, const char* what) const {
    T value{};
    if (!parse_whole(fields_[field], value) || !std::isfinite(static_cast<double>(value)))
      fail("expected ", what, ", but found ", quote(fields_[field]));
    return value;
  }

  template <class T>
  T get(std::size_t field, const char* what, T otherwise) const {
    return field < width() ? get<T>(field, what) : otherwise;
  }

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... cause) const {
    quadriga::detail::fail(file_name_, ": line ", std::max<std::int64_t>(line_, 1), ": ", cause...);
  }

 private:
  std::string file_name_, converted_;
  std::string_view rest_;
  std::int64_t line_ = 0;
  std::vector<std::string_view> fields_;
};

}  // namespace quadriga::io::detail
