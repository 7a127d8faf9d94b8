#include "mapped_file.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <quadriga/error.hpp>
#include <system_error>

namespace quadriga::io::detail {

MappedFile::MappedFile(const std::string& path) : size_(std::filesystem::file_size(path)) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) quadriga::detail::fail(path, ": cannot open: ", std::strerror(errno));
  address_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0);
  if (address_ == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(),
                            path + ": cannot map " + std::to_string(size_) + " bytes");
}

MappedFile::~MappedFile() { munmap(address_, size_); }

void MappedFile::release_pages() const { madvise(address_, size_, MADV_DONTNEED); }

}  // namespace quadriga::io::detail
