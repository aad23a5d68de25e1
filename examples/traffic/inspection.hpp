#pragma once

#include <functional>
#include <optional>
#include <string>

#include <varve/history.hpp>
#ifdef VARVE_HAS_INSPECTOR
#include <varve/inspector.hpp>
#endif

#include "city/city.hpp"
#include "options.hpp"

namespace traffic {

/// The inspector of --inspect. Until it is opened, it does nothing.
class Inspection {
public:
    explicit Inspection(City& city);

    /// False if it cannot listen, which it has then explained on stderr. `history` may be null.
    bool open(const Options& options, varve::History* history);

    void update();

    /// Calls `work`, which uses the city. If an edit has broken that, it says so and pauses it, so
    /// that the page can still rewind.
    void attempt(const std::function<void()>& work);

private:
#ifdef VARVE_HAS_INSPECTOR
    City& city_;
    std::optional<varve::Inspector> inspector_;
    bool was_edited_ = false;
    bool needs_survey_ = false;
    std::string last_complaint_;
#endif
};

} // namespace traffic
