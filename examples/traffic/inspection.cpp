#include "inspection.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <utility>

#include "city/map.hpp"
#include "city/survey.hpp"

namespace traffic {

#ifdef VARVE_HAS_INSPECTOR

namespace {

// No component holds a car's place, only how far along its lane it is. This gives metres to the
// east and to the north, wrapped round as the streets are.
template <double Point::* axis>
std::optional<double> place_of(const varve::Snapshot& city, varve::Entity car) {
    const Route* const route = city.try_get<Route>(car);
    if (route == nullptr || !city.has<Lane>(route->lane) || !city.has<Odometer>(car)) {
        return std::nullopt;
    }
    const Map map(city);
    const Point centre = map.pose_of(car).centre;
    const Point size = map.size();
    return std::fmod(Point{size.x + centre.x, 2 * size.y - centre.y}.*axis, size.*axis);
}

} // namespace

Inspection::Inspection(City& city) : city_(city) {}

bool Inspection::open(const Options& options, varve::History* history) {
    auto started = varve::Inspector::start(
        city_.world,
        {.schedule = &city_.schedule,
         .history = history,
         .timeline_bytes = std::size_t{1} << 30U,
         .port = static_cast<std::uint16_t>(options.port.value_or(varve::InspectorOptions{}.port)),
         .read_only = options.read_only,
         .print_url = false,
         .title = "Traffic",
         .computed_fields = {{"Place.x", place_of<&Point::x>}, {"Place.y", place_of<&Point::y>}}});
    if (!started) {
        std::fprintf(stderr, "varve-traffic: %s\n", started.error().message.c_str());
        return false;
    }
    inspector_.emplace(std::move(started).value());
    std::printf("inspector: %s\n", inspector_->url().c_str());
    std::fflush(stdout);
    return true;
}

void Inspection::update() {
    if (inspector_ && inspector_->update()) {
        was_edited_ = needs_survey_ = true;
        last_complaint_.clear();
    }
}

void Inspection::attempt(const std::function<void()>& work) {
    try {
        if (const char* const fault = needs_survey_ ? find_fault(city_.world) : nullptr) {
            throw varve::Error(varve::Errc::corrupt, fault);
        }
        needs_survey_ = false;
        work();
    } catch (const varve::Error& error) {
        if (!was_edited_) {
            throw;
        }
        city_.schedule.pause();
        if (std::exchange(last_complaint_, error.what()) != error.what()) {
            std::fprintf(stderr, "varve-traffic: paused until you rewind or mend the city: %s\n",
                         error.what());
        }
    }
}

#else

Inspection::Inspection(City& /*city*/) {}

bool Inspection::open(const Options& /*options*/, varve::History* /*history*/) {
    std::fputs("varve-traffic: this build has no inspector. Install libcpp-httplib-dev and "
               "libsimdjson-dev, and build again.\n",
               stderr);
    return false;
}

void Inspection::update() {}

void Inspection::attempt(const std::function<void()>& work) {
    work();
}

#endif

} // namespace traffic
