// A file that can be read from end to end without ever being in memory whole.
#pragma once

#include <string>
#include <string_view>

namespace quadriga::io::detail {

class MappedFile {
 public:
  /// `path` must be a regular file that is not empty.
  explicit MappedFile(const std::string& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }

  /// Gives back the pages that were read. They return if they are read again.
  void release_pages() const;

 private:
  void* address_ = nullptr;
  std::size_t size_;
};

}  // namespace quadriga::io::detail
