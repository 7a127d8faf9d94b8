// Arrays to and from Python, by DLPack and without a copy.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <quadriga/bindings/context.hpp>
#include <quadriga/transform.hpp>

namespace quadriga::python {

namespace nb = nanobind;

/// Keeps the caller's memory alive.
using Borrowed = nb::ndarray<nb::ro>;

/// What is no NumPy array first goes through `place.admit`.
Borrowed borrow(nb::handle place, const char* name, nb::handle source);
bindings::Array describe(const char* name, const Borrowed& borrowed);

/// A NumPy array if it is on the host or empty; otherwise an object with __dlpack__.
nb::object lend(const bindings::Array& array, int device, nb::handle owner);

/// The numbers of a small array or nested list, in row-major order.
std::vector<double> read_numbers(const char* name, nb::handle source);

/// From a 3 x 4 or 4 x 4 matrix, and to the latter.
Affine read_pose(const char* name, nb::handle source);
nb::object write_pose(const Affine& pose);

}  // namespace quadriga::python
