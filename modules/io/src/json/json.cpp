#include "json/json.hpp"

namespace varve::detail::io {

void write_json(const Contents& /*contents*/, Sink& /*sink*/, const Progress& /*progress*/) {
    refuse(Errc::io, "placeholder");
}

void read_json(std::span<const std::byte> /*text*/, Loader& /*loader*/,
               const Progress& /*progress*/) {
    refuse(Errc::corrupt, "placeholder");
}

} // namespace varve::detail::io
