#pragma once

#include <string_view>

#include <varve/detail/compiler.hpp>
#include <varve/tracer.hpp>

namespace varve::detail {

// One span of a trace. The tracer may be null.
class [[nodiscard]] Traced {
public:
    VARVE_INLINE Traced(Tracer* tracer, Zone zone, std::string_view name) noexcept
        : tracer_(tracer) {
        if (tracer != nullptr) [[unlikely]] {
            tracer->push(zone, name);
        }
    }
    Traced(const Traced&) = delete;
    Traced& operator=(const Traced&) = delete;

    VARVE_INLINE ~Traced() {
        if (tracer_ != nullptr) [[unlikely]] {
            tracer_->pop();
        }
    }

private:
    Tracer* tracer_;
};

} // namespace varve::detail
