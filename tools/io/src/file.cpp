#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <quadriga/error.hpp>
#include <quadriga/io/file.hpp>

namespace quadriga::io {
namespace {

namespace fs = std::filesystem;
using detail::fail;
using GzFile = std::unique_ptr<gzFile_s, int (*)(gzFile)>;

constexpr unsigned piece = 1U << 20;

std::string lower_extension(const fs::path& path) {
  std::string text = path.extension().string();
  std::transform(text.begin(), text.end(), text.begin(),
                 [](unsigned char c) { return std::tolower(c); });
  return text.empty() ? text : text.substr(1);
}

/// Takes over `descriptor`. On failure errno says why.
bool write_all(int descriptor, std::string_view bytes, bool compress) {
  GzFile file(gzdopen(descriptor, compress ? "wb" : "wbT"), gzclose);
  if (!file) return false;
  for (; !bytes.empty(); bytes.remove_prefix(std::min<std::size_t>(bytes.size(), piece))) {
    if (gzwrite(file.get(), bytes.data(), std::min<std::size_t>(bytes.size(), piece)) <= 0)
      return false;
  }
  return gzclose(file.release()) == Z_OK;
}

}  // namespace

std::string read_file(const std::string& path) {
  const GzFile file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) fail(path, ": cannot open: ", std::strerror(errno));
  gzbuffer(file.get(), piece / 4);
  std::string bytes;
  std::error_code no_size;
  if (const auto size = fs::file_size(path, no_size); !no_size) bytes.reserve(size + piece);
  for (int count = 1; count > 0;) {
    const std::size_t size = bytes.size();
    bytes.resize(size + piece);
    count = gzread(file.get(), bytes.data() + size, piece);
    bytes.resize(size + std::max(count, 0));
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) fail(path, ": cannot read: ", std::strerror(errno));
  if (status != Z_OK)
    fail(path, ": the gzip stream is truncated or damaged after ", bytes.size(), " bytes");
  return bytes;
}

void write_file(const std::string& path, std::string_view bytes) {
  std::error_code ignored;
  const bool compress = lower_extension(path) == "gz";
  const auto old = fs::status(path, ignored);
  if (fs::exists(old) && !fs::is_regular_file(old)) {  // a pipe or a device must not be replaced
    const int descriptor = open(path.c_str(), O_WRONLY);
    if (descriptor < 0 || !write_all(descriptor, bytes, compress))
      fail(path, ": cannot write: ", std::strerror(errno));
    return;
  }
  const std::string target = fs::exists(old) ? fs::canonical(path).string() : path;
  const std::string temporary = target + ".tmp" + std::to_string(getpid());
  const int descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (descriptor < 0) fail(path, ": cannot write: ", std::strerror(errno));
  if (fs::exists(old)) fs::permissions(temporary, old.permissions(), ignored);
  if (!write_all(descriptor, bytes, compress) || rename(temporary.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    fs::remove(temporary, ignored);
    fail(path, ": cannot write: ", std::strerror(cause));
  }
}

std::string extension(const std::string& path) {
  const std::string last = lower_extension(path);
  return last == "gz" ? lower_extension(fs::path(path).stem()) : last;
}

}  // namespace quadriga::io
