// From the arguments of a Python call to those of a C++ one. None leaves a value as it is.
#pragma once

#include <algorithm>
#include <cstring>
#include <iterator>

#include "arrays.hpp"
#include "names.hpp"

namespace quadriga::python {

/// A result, a model or a store, as Python holds it.
struct Held {
  bindings::Handle object;
  int device;
};

inline std::vector<std::string> words_of(const char* text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

/// Must outlive what it has read, and be destroyed under the GIL.
class Reader {
 public:
  explicit Reader(nb::handle place) : place_(place) {}

  template <class T>
  void read(const char* name, nb::handle source, T& value) {
    if (!source.is_none()) convert(name, source, value);
  }

 private:
  [[noreturn]] static void refuse(const char* name, const char* expected, nb::handle source) {
    PyErr_Clear();
    throw bindings::TypeError(std::string(name) + ": expected " + expected + ", found " +
                              nb::inst_name(source).c_str());
  }

  template <class T>
  void convert(const char* name, nb::handle source, T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(choice(name, source, enumerators<T>));
    } else if constexpr (std::is_floating_point_v<T>) {
      const double number = PyFloat_AsDouble(source.ptr());
      if (PyErr_Occurred()) refuse(name, "a number", source);
      value = static_cast<T>(number);
    } else if constexpr (std::is_integral_v<T>) {
      const nb::object whole = nb::steal(PyNumber_Index(source.ptr()));
      if (!whole.is_valid()) refuse(name, "an integer", source);
      if (!nb::try_cast(whole, value))
        detail::fail(detail::bad_argument, name, ": ", nb::str(whole).c_str(), " is out of range");
    } else if (nb::isinstance<nb::dict>(source)) {
      read_by_name(nb::borrow<nb::dict>(source), value);
    } else {
      read_in_order(name, items_of(name, source), value);
    }
  }

  template <class Struct>
  void read_by_name(const nb::dict& keywords, Struct& value) {
    for (const auto& keyword : keywords) {
      const char* const key = nb::cast<const char*>(keyword.first);
      bool is_known = false;
      auto visit = [&](const char* name, auto& member) {
        if (std::strcmp(name, key) != 0) return;
        is_known = true;
        read(name, keyword.second, member);
      };
      Fields<Struct>::list(value, visit);
      if (!is_known)
        throw bindings::TypeError(std::string("unexpected keyword argument '") + key + "'");
    }
  }

  template <class Struct>
  void read_in_order(const char* name, const nb::tuple& items, Struct& value) {
    std::size_t count = 0;
    auto visit = [&](const char* own_name, auto& member) {
      if (count < items.size()) read(own_name, items[count], member);
      ++count;
    };
    Fields<Struct>::list(value, visit);
    require_count(name, count, items.size());
  }

  static void require_count(const char* name, std::size_t wanted, std::size_t found) {
    if (found != wanted)
      detail::fail(detail::bad_shape, name, ": expected ", wanted, " entries, found ", found);
  }

  nb::tuple items_of(const char* name, nb::handle source) {
    PyObject* const items = PySequence_Tuple(source.ptr());
    if (!items) refuse(name, "a sequence", source);
    return nb::steal<nb::tuple>(items);
  }

  static int choice(const char* name, nb::handle source, std::string_view names) {
    const nb::str given(source);
    int index = 0;
    for (std::size_t start = 0; start < names.size(); ++index) {
      const std::size_t end = std::min(names.find(' ', start), names.size());
      if (names.substr(start, end - start) == given.c_str()) return index;
      start = end + 1;
    }
    detail::fail(detail::bad_argument, name, ": expected one of ", names, "; found ",
                 nb::repr(source).c_str());
  }

  void convert(const char* name, nb::handle source, bool& value) {
    const int truth = PyNumber_Check(source.ptr()) ? PyObject_IsTrue(source.ptr()) : -1;
    if (truth < 0) refuse(name, "True or False", source);
    value = truth;
  }

  void convert(const char*, nb::handle source, std::string& text) {
    text = nb::str(source).c_str();
  }

  void convert(const char* name, nb::handle source, bindings::Array& array) {
    array = describe(name, borrowed_.emplace_back(borrow(place_, name, source)));
  }

  void convert(const char* name, nb::handle source, bindings::Handle& object) {
    if (!nb::isinstance<Held>(source)) refuse(name, "a result of Quadriga", source);
    object = nb::cast<const Held&>(source).object;
  }

  template <class To, class From>
  void convert(const char* name, nb::handle source, Transform<To, From>& pose) {
    pose.matrix = read_pose(name, source);
  }

  template <class T>
  void convert(const char* name, nb::handle source, std::optional<T>& value) {
    convert(name, source, value.emplace());
  }

  void convert(const char* name, nb::handle source, std::optional<OcclusionFilter>& filter) {
    filter.emplace();
    if (source.is(Py_False)) filter.reset();
    if (!nb::isinstance<nb::bool_>(source)) convert(name, source, *filter);
  }

  template <class T>
  void convert(const char* name, nb::handle source, std::vector<T>& values) {
    for (const nb::handle item : items_of(name, source)) read(name, item, values.emplace_back());
  }

  template <class T, std::size_t Count>
  void convert(const char* name, nb::handle source, std::array<T, Count>& values) {
    const nb::tuple items = items_of(name, source);
    require_count(name, Count, items.size());
    for (std::size_t k = 0; k < Count; ++k) convert(name, items[k], values[k]);
  }

  /// Coefficients, of which the last may be left out.
  template <std::size_t Most>
  void convert(const char* name, nb::handle source, double (&values)[Most]) {
    const std::vector<double> numbers = read_numbers(name, source);
    if (numbers.size() > Most) require_count(name, Most, numbers.size());
    std::copy(numbers.begin(), numbers.end(), values);
  }

  /// Axes, as in "xy".
  template <std::size_t Axes>
  void convert(const char* name, nb::handle source, bool (&is_named)[Axes]) {
    if (!nb::isinstance<nb::str>(source)) refuse(name, "letters, as in 'xy'", source);
    const std::string_view letters("xyz", Axes);
    for (const char letter : std::string_view(nb::borrow<nb::str>(source).c_str())) {
      if (letters.find(letter) == letters.npos) {
        detail::fail(detail::bad_argument, name, ": expected letters of '", letters, "', found ",
                     nb::repr(source).c_str());
      }
      is_named[letters.find(letter)] = true;
    }
  }

  void convert(const char* name, nb::handle source, mrf::Periodic& periodic) {
    bool axes[3] = {};
    convert(name, source, axes);
    periodic = {axes[0], axes[1], axes[2]};
  }

  void convert(const char* name, nb::handle source, mrf::ProgressCallback& callback) {
    if (!PyCallable_Check(source.ptr())) refuse(name, "a function", source);
    callback = [source](const mrf::Progress& progress) {
      const nb::gil_scoped_acquire acquired;
      const nb::object answer = source(progress.sweeps, progress.energy, progress.lower_bound);
      return answer.is_none() || static_cast<bool>(nb::bool_(answer));
    };
  }

  void convert(const char*, nb::handle source, const bindings::SensorTrajectory*& trajectory) {
    trajectory = nb::cast<const bindings::SensorTrajectory*>(source);
  }

  nb::handle place_;
  std::vector<Borrowed> borrowed_;
};

}  // namespace quadriga::python
