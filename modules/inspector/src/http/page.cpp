#include "page.hpp"

#include <string>

namespace varve::detail::inspector {

namespace {

struct PageFile {
    std::string_view path;
    std::string_view text;
};

constexpr PageFile page_files[] = {
#include "page_files.inc"
};

std::string_view media_type(std::string_view path) {
    return path.ends_with(".js")    ? "text/javascript; charset=utf-8"
           : path.ends_with(".css") ? "text/css; charset=utf-8"
           : path.ends_with(".svg") ? "image/svg+xml"
                                    : "text/html; charset=utf-8";
}

} // namespace

Response page_file(std::string_view path) {
    for (const PageFile& file : page_files) {
        if (file.path == (path == "/" ? "/index.html" : path)) {
            return {.body = std::string(file.text), .type = media_type(file.path)};
        }
    }
    refuse_missing("there is no such file. The page is at /.");
}

} // namespace varve::detail::inspector
