// The words of UAI's text files.
#pragma once

#include <algorithm>
#include <cstdint>
#include <quadriga/error.hpp>

#include "text.hpp"

namespace quadriga::io::detail {

/// Words between blanks. A '#' starts a comment.
class Words {
 public:
  Words(std::string_view text, const std::string& name) : text_(text), name_(name) {}

  std::size_t bytes_left() const { return text_.size() - at_; }

  std::size_t words_left() const {
    std::size_t count = 0;
    for (Words rest = *this; !rest.next().empty();) ++count;
    return count;
  }

  bool ends_line() const {
    const std::size_t next = text_.find_first_not_of(" \t", at_);
    return next == std::string_view::npos || text_[next] == '\r' || text_[next] == '\n';
  }

  /// Empty at the end.
  std::string_view next() {
    const auto is_blank = [&] { return static_cast<unsigned char>(text_[at_]) <= ' '; };
    while (at_ < text_.size() && (is_blank() || text_[at_] == '#'))
      at_ = text_[at_] == '#' ? std::min(text_.find_first_of("\r\n", at_), text_.size()) : at_ + 1;
    const std::size_t start = at_;
    while (at_ < text_.size() && !is_blank() && text_[at_] != '#') ++at_;
    return word_ = text_.substr(start, at_ - start);
  }

  template <class T>
  T number(const char* what, T low, T high) {
    T value{};
    if (parse_whole(next(), value) && value >= low && value <= high) return value;
    if (low == high) refuse(what, ", ", low);
    refuse(what, " from ", low, " to ", high);
  }

  /// A number of things that the rest of the file has room to list.
  std::int64_t count(const char* what, std::int64_t low) {
    const auto value = number<std::int64_t>(what, low, INT32_MAX);
    if (static_cast<std::size_t>(value) > bytes_left() / 2)
      refuse(what, " that the file has room for");
    return value;
  }

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... expected) const {
    std::int64_t line = 0;
    for (std::string_view before = text_.substr(0, at_); !before.empty(); ++line) take_line(before);
    quadriga::detail::fail(name_, ": line ", std::max<std::int64_t>(line, 1), ": expected ",
                           expected..., ", but ",
                           word_.empty() ? "the file ends" : "found " + quote(word_));
  }

 private:
  std::string_view text_;
  const std::string& name_;
  std::string_view word_;
  std::size_t at_ = 0;
};

}  // namespace quadriga::io::detail
