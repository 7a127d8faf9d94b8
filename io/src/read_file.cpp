#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <quadriga/io/file.hpp>

namespace quadriga::io {
namespace {

namespace fs = std::filesystem;
using quadriga::detail::fail;

constexpr unsigned piece = 1U << 20;

std::string lower_extension(const fs::path& path) {
  std::string text = path.extension().string();
  std::transform(text.begin(), text.end(), text.begin(),
                 [](unsigned char c) { return std::tolower(c); });
  return text.empty() ? text : text.substr(1);
}

/// Calls read(buffer) for up to a piece of bytes until it gives none. A pipe does not know its
/// size.
template <class Read>
std::string read_pieces(const std::string& path, const Read& read) {
  std::string bytes, buffer(piece, '\0');
  std::error_code no_size;
  if (const auto size = fs::file_size(path, no_size); !no_size) bytes.reserve(size);
  for (std::size_t count = 0; (count = read(buffer.data())) > 0;) bytes.append(buffer, 0, count);
  return bytes;
}

std::string read_plain(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) fail(path, ": cannot open: ", std::strerror(errno));
  std::string bytes =
      read_pieces(path, [&](char* buffer) { return std::fread(buffer, 1, piece, file.get()); });
  if (std::ferror(file.get())) fail(path, ": cannot read: ", std::strerror(errno));
  return bytes;
}

std::string read_gzip(const std::string& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) fail(path, ": cannot open: ", std::strerror(errno));
  gzbuffer(file.get(), piece / 4);
  std::uint64_t total = 0;
  std::string bytes = read_pieces(path, [&](char* buffer) {
    const int count = std::max(gzread(file.get(), buffer, piece), 0);
    if ((total += count) > max_inflated_bytes)
      fail(path, ": inflates to more than the limit of ", max_inflated_bytes >> 30,
           " GiB; unpack it with gunzip first");
    return count;
  });
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) fail(path, ": cannot read: ", std::strerror(errno));
  if (status != Z_OK)
    fail(path, ": the gzip stream is truncated or damaged after ", bytes.size(), " bytes");
  return bytes;
}

}  // namespace

std::string read_file(const std::string& path) {
  detail::WriteBatch::protect(path);
  return is_gzip_name(path) ? read_gzip(path) : read_plain(path);
}

bool is_gzip_name(const std::string& path) { return lower_extension(path) == "gz"; }

std::string extension(const std::string& path) {
  return lower_extension(is_gzip_name(path) ? fs::path(path).stem() : fs::path(path));
}

}  // namespace quadriga::io
