// From a Context to its execution space, and from a result of the library to an Object.
#pragma once

#include <algorithm>
#include <quadriga/bindings/context.hpp>
#include <quadriga/result.hpp>

namespace quadriga::bindings {

struct AnySession {
  virtual ~AnySession() = default;
};

template <class Space>
struct Session final : AnySession {
  explicit Session(const Space& instance) : exec(instance) {}

  Space exec;
  Workspace<Space> workspace;
};

struct Context::State {
  std::unique_ptr<AnySession> session;
  std::vector<Handle> offers;
  std::vector<Handle> temporaries;  ///< For converted arguments; every turn starts at the first.
  std::size_t temporaries_in_use = 0;
};

/// Calls visit(exec, workspace).
template <class Visitor>
void on_space(Context& context, const Visitor& visit) {
#define QUADRIGA_VISIT(Space, any)                    \
  if (auto* own = dynamic_cast<Session<Space>*>(any)) \
    visit(std::as_const(own->exec), own->workspace);
  QUADRIGA_FOR_EACH_SPACE(QUADRIGA_VISIT, context.state().session.get())
#undef QUADRIGA_VISIT
}

template <class Exec>
using SpaceOf = std::decay_t<Exec>;
template <class Exec>
using MemoryOf = typename SpaceOf<Exec>::memory_space;

template <class T, class Base = Object>
struct Holder final : Base {
  template <class... Arguments>
  explicit Holder(const Arguments&... arguments) : value{arguments...} {}

  T value;
};

/// Deletes the object, unless Kokkos has ended: that would abort.
void release(Object* object);

template <class T, class Base = Object, class... Arguments>
std::shared_ptr<Holder<T, Base>> create(Context& context, const Arguments&... arguments) {
  std::shared_ptr<Holder<T, Base>> holder(new Holder<T, Base>(arguments...), release);
  holder->memory = context.memory();
  return holder;
}

/// An offered T that nothing else refers to, or else a new one.
template <class T>
std::shared_ptr<Holder<T>> refillable(Context& context) {
  auto& offers = context.state().offers;
  const auto spare = std::find_if(offers.rbegin(), offers.rend(), [](const Handle& offer) {
    return offer.use_count() == 1 && dynamic_cast<Holder<T>*>(offer.get());
  });
  auto holder =
      spare == offers.rend() ? create<T>(context) : std::static_pointer_cast<Holder<T>>(*spare);
  holder->members.clear();
  holder->is_refillable = true;
  return holder;
}

/// Throws unless the object is in the context's memory.
void require_local(const Context& context, const char* name, const Handle& object);

template <class T, class Base = Object>
T& unwrap(const Context& context, const char* name, const Handle& object) {
  require_local(context, name, object);
  auto* const holder = dynamic_cast<Holder<T, Base>*>(object.get());
  if (!holder) throw TypeError(std::string(name) + ": this call cannot take an object of its kind");
  return holder->value;
}

template <class T>
constexpr Type type_of() {
  constexpr int width = sizeof(T) == 1 ? 0 : sizeof(T) == 2 ? 1 : sizeof(T) == 4 ? 2 : 3;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Type::float32 : Type::float64;
  return static_cast<Type>(static_cast<int>(std::is_signed_v<T> ? Type::int8 : Type::uint8) +
                           width);
}

/// Lists the members of an object.
class Members {
 public:
  explicit Members(Object& object) : object_(object) {}

  void value(const char* name, Object::Value value) {
    object_.members.emplace_back(name, std::move(value));
  }

  template <class View, class T = detail::ValueOf<View>>
  void array(const char* name, const View& view, Type type = type_of<T>()) {
    Array array{view.data(), type, object_.memory, detail::rank_of<View>};
    for (int axis = 0; axis < array.rank; ++axis)
      array.extent[axis] = static_cast<std::int64_t>(view.extent(axis));
    value(name, array.pack());
  }

  /// A member of each struct of a View: a number, or a row of them.
  template <class View, class Struct, class Field>
  void column(const char* name, const View& rows, Field Struct::*field) {
    using T = std::remove_extent_t<Field>;
    static const Struct model{};
    const auto offset =
        reinterpret_cast<const char*>(&(model.*field)) - reinterpret_cast<const char*>(&model);
    value(name, Array{rows.size() > 0 ? reinterpret_cast<char*>(rows.data()) + offset : nullptr,
                      type_of<T>(),
                      object_.memory,
                      1 + int{std::rank_v<Field>},
                      {static_cast<std::int64_t>(rows.size()), std::extent_v<Field>},
                      {sizeof(Struct) / sizeof(T), 1}});
  }

 private:
  Object& object_;
};

/// Calls fill(exec, result, workspace, members) on a Result in the context's memory.
template <template <class> class Result, class Fill>
Handle make(Context& context, const Fill& fill) {
  Handle made;
  on_space(context, [&](const auto& exec, auto& workspace) {
    const auto holder = refillable<Result<MemoryOf<decltype(exec)>>>(context);
    fill(exec, holder->value, workspace, Members(*holder));
    made = holder;
  });
  return made;
}

}  // namespace quadriga::bindings
