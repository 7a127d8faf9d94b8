#pragma once

#include <string>
#include <string_view>

namespace quadriga::io {

/// The bytes of a file, inflated if it is gzip.
std::string read_file(const std::string& path);

/// Writes a temporary file beside `path` and renames it, so that a failure leaves an older file
/// whole. A path that ends in .gz is compressed.
void write_file(const std::string& path, std::string_view bytes);

/// The extension in lower case, without its dot and without a final .gz: "csv" for "A.CSV.gz".
std::string extension(const std::string& path);

}  // namespace quadriga::io
